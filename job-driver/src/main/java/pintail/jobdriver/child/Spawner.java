package pintail.jobdriver.child;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import pintail.jobdriver.text.ProcessLog;

/**
 * Starts the commands of all of a job process's pipelines, by the JDK at first and then by posix_spawn. For each
 * command the JDK's way takes two more processes, which relay its output, and a thread for each; together they cost
 * several times a trivial command. posix_spawn needs none of that, but JNA is slow to load, so only a busy process
 * switches to it.
 */
public final class Spawner {
    /** By then the JDK's way has cost about as much as loading JNA does. */
    static final int STARTS_BY_THE_JDK = 30;

    private final ProcessLog log;
    private final AtomicLong starts = new AtomicLong();
    private volatile boolean direct;

    public Spawner(ProcessLog log) {
        this.log = log;
    }

    /** Starts the command of a {@link ProgramLauncher#builder}, whose program must already be a path. */
    public ChildProcess start(ProcessBuilder builder) throws IOException {
        if (starts.getAndIncrement() == STARTS_BY_THE_JDK) {
            goDirect();
        }
        return direct ? PosixChildProcess.start(builder) : JdkChildProcess.start(builder);
    }

    private void goDirect() {
        try {
            Libc.close(Libc.pidfdOpen(ProcessHandle.current().pid()));
            direct = true;
        } catch (LinkageError | IOException unsupported) {
            log.note("commands start the slower way on this node: " + unsupported.getMessage());
        }
    }
}
