package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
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

    public static void program(String name) {
        that(
                Pattern.compile(":")
                        .splitAsStream(System.getenv("PATH"))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
                "needs " + name);
    }

    public static void that(boolean present, String reason) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(reason).isTrue();
        }
        Assumptions.assumeTrue(present, reason);
    }
}
