package pintail.jobdriver.runner;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import pintail.logfolder.BoundedLog;
import pintail.protocol.node.Launch;

/**
 * A share's log, {@code PREFIX-PID.log}. It is opened when its program has started or at the first write, so that its
 * name has the pid that users see.
 */
final class ShareLogFile extends OutputStream {
    private final String prefix;
    private final Launch launch;
    private final long firstPid;
    private @Nullable OutputStream file;

    ShareLogFile(String prefix, Launch launch, long firstPid) {
        this.prefix = prefix;
        this.launch = launch;
        this.firstPid = firstPid;
        file = launch.context().unlogged() ? OutputStream.nullOutputStream() : null;
    }

    /** Only the first call names the log. */
    synchronized OutputStream open(long pid) throws IOException {
        if (file == null) {
            file = BoundedLog.open(
                    Path.of(prefix + "-" + pid + ".log"),
                    launch.context().logUmask(),
                    launch.limits().logBytes());
        }
        return file;
    }

    @Override
    public void write(int oneByte) throws IOException {
        open(firstPid).write(oneByte);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        open(firstPid).write(bytes, offset, length);
    }

    @Override
    public synchronized void close() throws IOException {
        OutputStream opened = file;
        file = OutputStream.nullOutputStream();
        if (opened != null) {
            opened.close();
        }
    }
}
