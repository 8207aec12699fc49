package pintail.protocol.work;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/**
 * A {@link Fetch} that has been checked, so that the head can refuse at once what an agent would.
 *
 * @param source an absolute path, or an http or https URL with no blank, quote or backslash
 * @param shown the source for messages, without the password or query of a URL
 * @param target relative to the sandbox: the file, or the folder that an archive is unpacked in
 */
public record FetchPlan(String source, String shown, String target, Treatment treatment) {
    private static final int MAX_LENGTH = 4096;
    private static final Pattern URL = Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]*):(?://([^/?#]*))?([^?#]*).*");
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");
    private static final Pattern NOT_IN_A_URL = Pattern.compile("[\\p{Cntrl} \"\\\\]");
    private static final Pattern TAR = Pattern.compile("(?s).*\\.(tar|tgz|tbz2|txz|tar\\.(gz|bz2|xz))");
    private static final Pattern ZIP = Pattern.compile("(?s).*\\.(zip|jar)");

    public enum Treatment {
        FILE,
        PROGRAM,
        TAR,
        ZIP
    }

    public static FetchPlan of(Fetch fetch) {
        String text = fetch.uri();
        if (text.length() > MAX_LENGTH || text.contains("\0")) {
            throw Refusal.invalid(
                    "a file to fetch has a NUL or more than " + MAX_LENGTH + " characters in its address");
        }
        if (text.startsWith("/")) {
            return of(fetch, text, text, text);
        }
        Matcher url = URL.matcher(text);
        if (!url.matches()) {
            throw unknown(text);
        }
        String scheme = url.group(1).toLowerCase(Locale.ROOT);
        String authority = requireNonNullElse(url.group(2), "");
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        String shown = scheme + "://" + host + url.group(3);
        String path = ESCAPES.matcher(url.group(3))
                .replaceAll(escapes -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(escapes.group()), UTF_8)));
        if (scheme.equals("file")
                && path.startsWith("/")
                && !path.contains("\0")
                && Set.of("", "localhost").contains(authority)) {
            return of(fetch, path, path, path);
        }
        if (!Set.of("http", "https").contains(scheme) || host.isEmpty()) {
            throw unknown(shown);
        }
        if (NOT_IN_A_URL.matcher(text).find()) {
            throw Refusal.invalid(
                    "cannot fetch " + Texts.oneLine(shown) + ": write a URL's blanks, quotes and backslashes like %20");
        }
        return of(fetch, text, shown, path);
    }

    private static Refusal unknown(String shown) {
        return Refusal.invalid(
                "cannot fetch " + Texts.oneLine(shown) + ": give an absolute path, or a file, http or https URL");
    }

    private static FetchPlan of(Fetch fetch, String source, String shown, String path) {
        String ownName = path.substring(path.lastIndexOf('/') + 1);
        Treatment treatment = treatment(fetch, ownName.toLowerCase(Locale.ROOT));
        boolean archive = treatment == Treatment.TAR || treatment == Treatment.ZIP;
        String target = requireNonNullElse(fetch.name(), archive ? "." : ownName);
        List<String> steps = List.of(target.split("/", -1));
        if (target.startsWith("/") || steps.contains("..")) {
            throw Refusal.invalid("cannot fetch " + shown + ": the name '" + target + "' leaves the sandbox");
        }
        if (target.isEmpty()
                || target.length() > MAX_LENGTH
                || target.contains("\0")
                || (!archive && Set.of("", ".").contains(steps.get(steps.size() - 1)))) {
            throw Refusal.invalid("cannot fetch " + shown + ": it needs a file name to have in the sandbox");
        }
        return new FetchPlan(source, shown, target, treatment);
    }

    private static Treatment treatment(Fetch fetch, String ownName) {
        if (fetch.executable()) {
            return Treatment.PROGRAM;
        }
        if (fetch.extract() && TAR.matcher(ownName).matches()) {
            return Treatment.TAR;
        }
        return fetch.extract() && ZIP.matcher(ownName).matches() ? Treatment.ZIP : Treatment.FILE;
    }

    @Override
    public String toString() {
        return "FetchPlan[" + shown + "]";
    }
}
