package pintail.protocol.work;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import pintail.protocol.Refusal;

/**
 * A {@link Fetch} that has been checked, so that the head can refuse at once what an agent would.
 *
 * @param source an absolute path, or an http or https URL in ASCII
 * @param shown the source for messages, without the password or query of a URL
 * @param target relative to the sandbox: the file, or the folder that an archive is unpacked in
 */
public record FetchPlan(String source, String shown, String target, Treatment treatment) {
    private static final int LONGEST = 4096;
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
        if (text.length() > LONGEST || text.contains("\0")) {
            throw Refusal.invalid("a file to fetch has a NUL or more than " + LONGEST + " characters in its address");
        }
        if (text.startsWith("/")) {
            return of(fetch, text, text, text);
        }
        URI uri = parse(text);
        String scheme = requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
        String path = requireNonNullElse(uri.getPath(), "");
        String authority = requireNonNullElse(uri.getRawAuthority(), "");
        if (scheme.equals("file")
                && path.startsWith("/")
                && !path.contains("\0")
                && Set.of("", "localhost").contains(authority)) {
            return of(fetch, path, path, path);
        }
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        String shown = host.isEmpty() ? text : scheme + "://" + host + uri.getRawPath();
        if (!Set.of("http", "https").contains(scheme) || host.isEmpty()) {
            throw Refusal.invalid("cannot fetch " + shown + ": give an absolute path, or a file, http or https URL");
        }
        return of(fetch, uri.toASCIIString(), shown, path);
    }

    private static URI parse(String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException malformed) {
            throw Refusal.invalid("a file to fetch has neither an absolute path nor a URL: " + malformed.getReason()
                    + " at index " + malformed.getIndex());
        }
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
                || target.length() > LONGEST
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
