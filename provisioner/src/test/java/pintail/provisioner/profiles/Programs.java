package pintail.provisioner.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/** Runs the real programs that judge what is generated. */
final class Programs {
    record Result(int code, String output) {}

    private Programs() {}

    /** Skips where it is missing, but fails in CI. */
    static void need(String program) {
        boolean found = Pattern.compile(":")
                .splitAsStream(System.getenv("PATH"))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
        if ("true".equals(System.getenv("CI"))) {
            assertThat(found).as("needs " + program).isTrue();
        }
        Assumptions.assumeTrue(found, "needs " + program);
    }

    static Result run(Path folder, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), output);
    }

    static String output(Path folder, String... command) throws IOException, InterruptedException {
        Result result = run(folder, command);
        assertThat(result.code()).as(result.output()).isZero();
        return result.output();
    }

    static String script(Path folder, String shell, String text) throws IOException, InterruptedException {
        return output(
                folder, shell, Files.writeString(folder.resolve("script"), text).toString());
    }
}
