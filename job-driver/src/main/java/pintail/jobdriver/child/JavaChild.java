package pintail.jobdriver.child;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;

/** A command that the JDK started. The JDK closes its pipes when it exits, and keeps what was in them. */
public record JavaChild(Process process) implements Child {
    @Override
    public boolean awaitExit(long micros) throws InterruptedException {
        return process.waitFor(micros, TimeUnit.MICROSECONDS);
    }

    @Override
    public int readStdout(byte[] buffer) throws IOException {
        return readAvailable(process.getInputStream(), buffer);
    }

    @Override
    public int readStderr(byte[] buffer) throws IOException {
        return readAvailable(process.getErrorStream(), buffer);
    }

    private static int readAvailable(InputStream pipe, byte[] buffer) throws IOException {
        return pipe.readNBytes(buffer, 0, Math.min(buffer.length, pipe.available()));
    }

    @Override
    public int exitCode() {
        return process.exitValue();
    }

    @Override
    public void kill(long micros) throws InterruptedException {
        Launcher.killTree(process.toHandle());
        process.waitFor(micros, TimeUnit.MICROSECONDS);
    }
}
