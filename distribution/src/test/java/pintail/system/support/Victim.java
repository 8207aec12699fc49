package pintail.system.support;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;

/** A process of a sandbox. Each signal is sent only if its pid still names that process. */
public record Victim(Sandbox sandbox, ProcessHandle process) {
    public long pid() {
        return process.pid();
    }

    /** A handle knows its process's start time, so a later holder of the pid does not count. Nor does a zombie. */
    public boolean alive() {
        return process.isAlive() && sandbox.isOurs(process);
    }

    public Duration age() {
        return Duration.between(process.info().startInstant().orElseGet(Instant::now), Instant.now());
    }

    public void kill() {
        signal("KILL");
        awaitEnd();
    }

    public void terminate() {
        signal("TERM");
        awaitEnd();
    }

    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    public void awaitEnd() {
        await().until(() -> !alive());
    }

    private void signal(String name) {
        if (!alive()) {
            return;
        }
        try {
            new ProcessBuilder("/bin/sh", "-c", "kill -s \"$1\" \"$2\"", "signal", name, Long.toString(pid()))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
