package pintail.launcher.daemons;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import pintail.client.Failure;

/**
 * A daemon that has just been launched, with the earlier lengths of its output and log, so that a failure quotes only
 * new lines.
 */
record StartingDaemon(Daemon daemon, Process process, long outputStart, long logStart) {
    void failIfEnded() {
        if (!process.isAlive()) {
            throw Failure.failed(daemon.title() + " could not start: " + lastMessage());
        }
    }

    String lastMessage() {
        return lastLine(daemon.output(), outputStart)
                .or(() -> lastLine(daemon.log(), logStart))
                .orElse(process.isAlive() ? "it said nothing" : "it exited with " + process.exitValue());
    }

    private static Optional<String> lastLine(Path file, long start) {
        try (FileChannel channel = FileChannel.open(file)) {
            // A file that is shorter than before has been rotated.
            channel.position(channel.size() < start ? 0 : start);
            return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .reduce((earlier, later) -> later);
        } catch (NoSuchFileException neverWritten) {
            return Optional.empty();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
