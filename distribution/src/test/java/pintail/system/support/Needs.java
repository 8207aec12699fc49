package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/** What a test needs of the machine. Where it is missing the test skips, but in CI it fails. */
public final class Needs {
    private Needs() {}

    public static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    public static void root() {
        that(isRoot(), "needs root");
    }

    /** Gives its place on the PATH. */
    public static Path program(String name) {
        Optional<Path> found = Pattern.compile(":")
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        that(found.isPresent(), "needs " + name);
        return found.orElseThrow();
    }

    public static void that(boolean present, String reason) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(reason).isTrue();
        }
        Assumptions.assumeTrue(present, reason);
    }
}
