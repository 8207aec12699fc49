package pintail.agent.launch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import pintail.transport.process.KernelFiles;

/**
 * Starts the spawners of one share: shells in its cgroup that run as its user, and read their script from a pipe of the
 * user's runner. That pipe is opened only once the shell is the user's.
 *
 * @param joinFiles a process enters the share by writing 0 to each of these
 * @param marks variables that the share's processes must carry to be recognised
 */
public record SpawnerLauncher(List<Path> joinFiles, List<String> asUser, Map<String, String> marks, long runner) {
    private static final String JOIN =
            "while [ \"$1\" != -- ]; do echo 0 >\"$1\" || exit; shift; done; shift; exec \"$@\"";

    /**
     * A shell cannot undo a signal that was ignored when it started, and its commands would ignore that too. Signals 32
     * and 33 are the C library's own.
     */
    private static final boolean IGNORES_SIGNALS = KernelFiles.read(Path.of("/proc/self/status"))
            .lines()
            .noneMatch(line -> line.matches("SigIgn:\\s0+[01][08]0{7}"));

    /** Its stderr says why it ended, if it does before it has read its script. */
    public Process start(int script) throws IOException {
        List<String> command = new ArrayList<>();
        if (!joinFiles.isEmpty()) {
            command.addAll(List.of("/bin/sh", "-c", JOIN, "join"));
            joinFiles.forEach(file -> command.add(file.toString()));
            command.add("--");
        }
        command.addAll(asUser);
        if (IGNORES_SIGNALS) {
            command.addAll(List.of("env", "--default-signal"));
        }
        command.addAll(List.of("/bin/sh", "/proc/" + runner + "/fd/" + script));
        ProcessBuilder builder = Privileges.detached(command)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.PIPE);
        builder.environment().putAll(marks);
        return builder.start();
    }
}
