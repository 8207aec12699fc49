package pintail.uima;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The pipes to the JVM of Pintail's that started this one. It leaves stdin and stdout to the user's code. */
final class Channel {
    private final DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(new FileOutputStream("/dev/fd/3")));
    private final DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/4")));

    interface Step {
        void run() throws Exception;
    }

    Channel() throws IOException {}

    synchronized void send(Frame frame) {
        try {
            frame.writeTo(out);
        } catch (IOException nobodyListens) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** Null once this JVM is to end. */
    @Nullable
    Frame receive() throws IOException {
        try {
            return Frame.readFrom(in);
        } catch (EOFException closed) {
            return null;
        }
    }

    /** Whatever it throws ends this JVM, with the reason. */
    void attempt(Step step) {
        try {
            step.run();
        } catch (Exception | Error failure) {
            send(Frame.of(Frame.Kind.FATAL, Fault.report(failure)));
            System.exit(1);
        }
    }

    Thread start(String name, Step step) {
        Thread thread = new Thread(() -> attempt(step), name);
        thread.start();
        return thread;
    }
}
