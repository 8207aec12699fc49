package pintail.provisioner.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;

/**
 * Runs shell text from the site's settings, such as the reboot command. Its arguments come in variables, and so never
 * become shell text.
 */
public record SiteCommand(String purpose, String text) {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int MAX_QUOTED = 500;

    /** Returns what went wrong, or nothing. */
    public String run(Map<String, String> variables) throws InterruptedException {
        try {
            // A file, since a daemon that the command starts would keep a pipe open.
            Path output = Files.createTempFile("ducc-provision", ".log");
            try {
                return run(variables, output);
            } finally {
                Files.delete(output);
            }
        } catch (IOException failure) {
            return "the " + purpose + " command could not be run: " + failure.getMessage();
        }
    }

    private String run(Map<String, String> variables, Path output) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("/bin/sh", "-c", text)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(output.toFile())
                .redirectErrorStream(true);
        // The head starts with a bare environment.
        builder.environment().put("HOME", System.getProperty("user.home"));
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            if (!process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                return "the " + purpose + " command did not end within " + Durations.format(TIMEOUT);
            }
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        if (process.exitValue() == 0) {
            return "";
        }
        try (InputStream said = Files.newInputStream(output)) {
            said.skipNBytes(Math.max(0, Files.size(output) - MAX_QUOTED));
            String words = Texts.oneLine(new String(said.readNBytes(MAX_QUOTED), UTF_8));
            return "the " + purpose + " command exited with " + process.exitValue()
                    + (words.isEmpty() ? "" : ": " + words);
        }
    }
}
