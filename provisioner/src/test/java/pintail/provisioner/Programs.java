package pintail.provisioner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Runs the real programs that judge what is generated. Where one is missing the test skips, but in CI it fails. */
public final class Programs {
    public record Result(int code, String output) {}

    private Programs() {}

    /** Gives its path. */
    public static String need(String program) {
        Optional<Path> found = Pattern.compile(":")
                .splitAsStream(System.getenv("PATH") + ":/usr/sbin")
                .map(folder -> Path.of(folder).resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
        need(found.isPresent(), "needs " + program);
        return found.orElseThrow().toString();
    }

    public static void needRoot() {
        need(System.getProperty("user.name").equals("root"), "needs root");
    }

    private static void need(boolean present, String reason) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(reason).isTrue();
        }
        Assumptions.assumeTrue(present, reason);
    }

    public static Result run(Path folder, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), output);
    }

    /** Of a command that must succeed. */
    public static String output(Path folder, String... command) throws IOException, InterruptedException {
        Result result = run(folder, command);
        assertThat(result.code())
                .as("%s: %s", List.of(command), result.output())
                .isZero();
        return result.output();
    }

    /** Of a program that the test needs, and that must succeed. */
    public static String outputOf(String program, Object... arguments) throws IOException, InterruptedException {
        return output(
                Path.of("."),
                Stream.concat(Stream.of(need(program)), Arrays.stream(arguments).map(Object::toString))
                        .toArray(String[]::new));
    }

    public static String script(Path folder, String shell, String text) throws IOException, InterruptedException {
        return output(
                folder, shell, Files.writeString(folder.resolve("script"), text).toString());
    }
}
