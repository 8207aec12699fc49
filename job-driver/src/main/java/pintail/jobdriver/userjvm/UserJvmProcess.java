package pintail.jobdriver.userjvm;

import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import pintail.jobdriver.child.CommandProcesses;
import pintail.jobdriver.child.ProgramLauncher;
import pintail.jobdriver.child.StderrCopier;
import pintail.jobdriver.text.ProcessLog;
import pintail.jobdriver.text.Reasons;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Program;
import pintail.transport.Threads;
import pintail.uima.Frame;

/** A user's JVM that one of Pintail's has started. Being a process of its own, it shares no class with Pintail. */
public final class UserJvmProcess {
    /** Frames go by descriptors 3 and 4, since the user's code and the JVM itself both print to stdout. */
    private static final String REDIRECTING = "exec \"$@\" 3>&1 1>&2 4<&0 </dev/null";

    private static final long LAST_LINES_MILLIS = 200;

    /** A child of the JVM may keep the frames' pipe open. */
    private static final long FRAMES_WAIT_MILLIS = 2000;

    private final Process process;
    private final CommandProcesses tree;
    private final StderrCopier output;
    private final DataOutputStream requests;
    private final CountDownLatch lastFrame = new CountDownLatch(1);

    public interface Listener {
        /** The last frame is always {@link Frame.Kind#GONE}. */
        void take(Frame frame) throws InterruptedException;
    }

    /** Refuses a JVM that cannot be started. */
    public UserJvmProcess(List<String> command, ProgramLauncher launcher, ProcessLog log, Listener listener) {
        // sh would drop variables with odd names, and without -p bash would run the file in BASH_ENV.
        List<String> words = new ArrayList<>(List.of(launcher.bash(), "-p", "-c", REDIRECTING, "ducc"));
        words.addAll(launcher.commandOf(new Program.Command(command)));
        ProcessBuilder builder = launcher.builder().command(words).redirectInput(ProcessBuilder.Redirect.PIPE);
        tree = new CommandProcesses(builder);
        try {
            process = builder.start();
            tree.startedAs(process.pid());
        } catch (IOException failure) {
            throw Refusal.invalid(ProgramLauncher.whyNotStarted(builder, failure));
        }
        requests = new DataOutputStream(process.getOutputStream());
        output = new StderrCopier(log);
        Thread copier = output.follow(process.getErrorStream());
        Threads.start("user-jvm", () -> {
            try {
                relay(listener);
                int code = process.waitFor();
                copier.join(LAST_LINES_MILLIS);
                listener.take(Frame.of(Frame.Kind.GONE, code));
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        });
    }

    /** The folder of this JVM's jars, where the adapter is too. */
    public static String lib() {
        try {
            return requireNonNull(Path.of(UserJvmProcess.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toURI())
                            .getParent())
                    .toString();
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private void relay(Listener listener) throws InterruptedException {
        try (DataInputStream frames = new DataInputStream(process.getInputStream())) {
            while (true) {
                listener.take(Frame.readFrom(frames));
            }
        } catch (IOException ended) {
            lastFrame.countDown();
            close(LAST_LINES_MILLIS);
        }
    }

    /** One that cannot be told is dying, which its listener will hear. */
    public synchronized void send(Frame request) {
        try {
            request.writeTo(requests);
        } catch (IOException dying) {
            tree.kill();
        }
    }

    /** Such as {@code exited with code 1: Unrecognized option}, for the last frame. */
    public String describeExit(Frame gone) {
        return Reasons.withStderr("exited with code " + gone.number(0), output.tail());
    }

    /** Asks it to shut down, and kills it if it has not in time. Its listener has then had all that it sent. */
    public void close(long graceMillis) throws InterruptedException {
        Threads.start("user-jvm-close", this::closeRequests);
        if (!process.waitFor(graceMillis, TimeUnit.MILLISECONDS)) {
            tree.kill();
        }
        var unused = lastFrame.await(FRAMES_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized void closeRequests() {
        try {
            requests.close();
        } catch (IOException dying) {
            tree.kill();
        }
    }
}
