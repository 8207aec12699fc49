package pintail.provisioner.profiles;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Durations;
import pintail.provisioner.profiles.xml.SourceLocation;

/** Runs the script of an {@code <eval>} on this machine. */
record Eval(Duration limit) {
    static final Eval STANDARD = new Eval(Duration.ofSeconds(30));
    private static final int MAX_BYTES = 1 << 20;
    private static final int KILLED = 137;

    String run(String shell, String script, SourceLocation location) {
        try {
            Path file = Files.createTempFile("pintail-eval", "");
            Path errors = Files.createTempFile("pintail-eval", ".err");
            try {
                Files.writeString(file, script);
                return run(shell, file, errors, location);
            } finally {
                Files.delete(file);
                Files.delete(errors);
            }
        } catch (IOException | ExecutionException failure) {
            throw location.fault("<eval> failed: " + failure.getMessage());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw location.fault("<eval> was interrupted");
        }
    }

    private String run(String shell, Path script, Path errors, SourceLocation location)
            throws IOException, InterruptedException, ExecutionException {
        // timeout gives the script a process group, and kills all of it even if this process is gone by then.
        List<String> command = new ArrayList<>(List.of("timeout", "-s", "KILL", limit.toMillis() / 1000.0 + "s"));
        command.addAll(List.of(shell.strip().split("\\s+", -1)));
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectInput(script.toFile()).redirectError(errors.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "HOME", "LANG"));
        Process process = builder.start();
        FutureTask<byte[]> reading =
                new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_BYTES + 1));
        Thread reader = new Thread(reading, "eval");
        reader.setDaemon(true);
        reader.start();
        try {
            byte[] output = reading.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            if (output.length > MAX_BYTES) {
                throw location.fault("<eval> printed more than 1M");
            } else if (process.waitFor() == KILLED) {
                throw tooSlow(location);
            } else if (process.exitValue() != 0) {
                throw location.fault("<eval> exited with " + process.exitValue() + ": " + start(errors));
            }
            return new String(output, UTF_8).replace("\0", "");
        } catch (TimeoutException late) {
            throw tooSlow(location);
        } finally {
            killGroup(process);
        }
    }

    private Refusal tooSlow(SourceLocation location) {
        return location.fault("<eval> did not finish within " + Durations.format(limit));
    }

    private static String start(Path errors) throws IOException {
        try (InputStream in = Files.newInputStream(errors)) {
            return new String(in.readNBytes(300), UTF_8);
        }
    }

    private static void killGroup(Process leader) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -s KILL -- -" + leader.pid())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
