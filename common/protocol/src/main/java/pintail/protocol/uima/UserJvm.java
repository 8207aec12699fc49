package pintail.protocol.uima;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Sizes;

/**
 * A JVM that runs a user's Java classes, with nothing of Pintail's in it but the adapter.
 *
 * @param java null for Pintail's own
 */
public record UserJvm(@Nullable String java, List<String> arguments, String classpath) {
    /** In the lib folder. */
    public static final String ADAPTER = "pintail.uima.jar";

    private static final Pattern HEAP = Pattern.compile("-Xmx(\\d{1,15}[kKmMgGtT]?)");

    /** The last {@code -Xmx}, which is the one that counts. */
    public Optional<Long> heap() {
        return arguments.stream()
                .map(HEAP::matcher)
                .filter(Matcher::matches)
                .map(size -> Sizes.parse(size.group(1), 1))
                .reduce((earlier, later) -> later);
    }

    /** With {@code first} before its own arguments, which thus win. */
    public UserJvm after(List<String> first) {
        return new UserJvm(
                java, Stream.concat(first.stream(), arguments.stream()).toList(), classpath);
    }

    /** {@code words} are for the adapter's main class. */
    public List<String> command(String lib, List<String> words) {
        List<String> command =
                new ArrayList<>(List.of(requireNonNullElse(java, System.getProperty("java.home") + "/bin/java")));
        command.addAll(arguments);
        // As an agent, the adapter goes at the end of the classpath by itself.
        command.addAll(List.of("-javaagent:" + lib + "/" + ADAPTER, "-cp", classpath, "pintail.uima.Main"));
        command.addAll(words);
        return command;
    }
}
