package pintail.head;

import ch.qos.logback.classic.LoggerContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.core.NestedExceptionUtils;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.transport.daemon.LaunchMechanism;

/**
 * Runs a head, or with {@code --broker} only a broker, on the state folder that is its argument. If it cannot start,
 * its last line says why.
 */
public final class HeadMain {
    private HeadMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        LaunchMechanism.avoidHelper();
        boolean broker = arguments.length == 2 && arguments[1].equals("--broker");
        if (arguments.length != 1 && !broker) {
            System.err.println("usage: HeadMain STATE_FOLDER [--broker]");
            System.exit(2);
        }
        String daemon = broker ? "broker" : "head";
        // The store and the broker log before Spring starts, so LogSetup alone configures logging.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(HeadMain.class).error("The thread {} has died", thread.getName(), failure));
        System.setProperty(
                "pintail.state", Path.of(arguments[0]).toAbsolutePath().toString());
        try {
            Path folder = Path.of(arguments[0]).toAbsolutePath();
            if (broker) {
                Runtime.getRuntime().addShutdownHook(new Thread(StandaloneBroker.start(folder)::close, "shutdown"));
            } else {
                startHead(folder);
            }
            new CountDownLatch(1).await();
        } catch (Refusal refusal) {
            LoggerFactory.getLogger(HeadMain.class).error("The {} cannot start: {}", daemon, refusal.getMessage());
            fail(refusal.getMessage());
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(HeadMain.class).error("The {} cannot start", daemon, failure);
            fail("the " + daemon + " cannot start: " + NestedExceptionUtils.getMostSpecificCause(failure));
        }
    }

    private static void startHead(Path folder) throws IOException, InterruptedException {
        Head head = new Head(HeadStateDir.SYSTEM_CLOCK);
        AtomicBoolean stopping = new AtomicBoolean();
        // From the first moment, since a standby stays in its start for as long as it stands by.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            stopping.set(true);
                            head.close();
                        },
                        "shutdown"));
        head.onLeaseLost(HeadMain::exitAfterLosingLease);
        try {
            var unused = head.start(folder);
        } catch (IOException | RuntimeException failure) {
            if (!stopping.get()) {
                head.close();
                throw failure;
            }
        }
    }

    /** It has nothing to save, and an orderly stop could wait on a store or a broker that has shut it out. */
    private static void exitAfterLosingLease() {
        String cause = "another head has taken over, so this one exits: start it again to make it the standby";
        LoggerFactory.getLogger(HeadMain.class).error("The head has lost its lease");
        // Other threads are about to log errors, and the cause must be the last line.
        ((LoggerContext) LoggerFactory.getILoggerFactory()).stop();
        System.err.println(cause);
        Runtime.getRuntime().halt(1);
    }

    private static void fail(String cause) {
        System.err.println(Texts.oneLine(cause));
        System.exit(1);
    }
}
