package pintail.jobdriver.child;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channel;
import java.nio.channels.Pipe;

/**
 * A pipe that a spawner opens by its path in /proc, in either direction. The path is that of the runner's end, so that
 * must stay open for as long as the spawner may still open it: its number would pass to another file.
 */
final class ProcPipe implements Closeable {
    private static final String FOLDER = "/proc/" + ProcessHandle.current().pid() + "/fd/";

    final Pipe.SourceChannel source;
    final Pipe.SinkChannel sink;

    ProcPipe() throws IOException {
        Pipe pipe = Pipe.open();
        source = pipe.source();
        sink = pipe.sink();
    }

    static String pathOf(Channel end) {
        return FOLDER + descriptorOf(end);
    }

    /** Java has no public way to a descriptor's number. The jar's manifest exports this one. */
    static int descriptorOf(Channel end) {
        try {
            return (int)
                    Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal").invoke(end);
        } catch (ReflectiveOperationException closed) {
            throw new LinkageError("the package sun.nio.ch is not exported to the runner", closed);
        }
    }

    boolean isOpen() {
        return source.isOpen() || sink.isOpen();
    }

    @Override
    public void close() throws IOException {
        try (source) {
            sink.close();
        }
    }
}
