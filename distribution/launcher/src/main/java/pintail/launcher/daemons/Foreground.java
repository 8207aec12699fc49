package pintail.launcher.daemons;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import pintail.client.Failure;

/**
 * Runs a daemon in the foreground: {@code bin/ducc} execs it once this command has ended, so that the script's pid and
 * signals are the daemon's.
 */
final class Foreground {
    /** Among the JVM's arguments, it tells {@code ducc up} and {@code ducc down} that the daemon is not theirs. */
    static final String MARK = "-Dpintail.foreground=true";

    /** Names the pipe from which the script reads the words of a command, each ended by a NUL. */
    private static final String PIPE_PROPERTY = "pintail.exec";

    private Foreground() {}

    static void exec(DaemonLauncher launcher, Daemon daemon, List<String> java) throws IOException {
        String pipe = System.getProperty(PIPE_PROPERTY);
        if (pipe == null) {
            throw Failure.failed(daemon.title() + " can be started only through bin/ducc");
        }
        List<String> words =
                new ArrayList<>(List.of("env", "-i", "-C", daemon.folder().toString()));
        launcher.environment().forEach((name, value) -> words.add(name + "=" + value));
        words.addAll(java);
        Files.writeString(
                Path.of(pipe), words.stream().map(word -> word + "\0").collect(joining()), StandardOpenOption.WRITE);
    }
}
