package pintail.head;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.core.NestedExceptionUtils;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** Runs a head, or with {@code --broker} only a broker, on the state folder that is its argument. If it cannot start, its last line says why. */
public final class HeadMain {
    private HeadMain() {}

    public static void main(String[] arguments) throws InterruptedException {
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
            Runnable stop = broker ? StandaloneBroker.start(folder)::close : Head.start(folder)::close;
            Runtime.getRuntime().addShutdownHook(new Thread(stop, "shutdown"));
            new CountDownLatch(1).await();
        } catch (Refusal refusal) {
            LoggerFactory.getLogger(HeadMain.class).error("The {} cannot start: {}", daemon, refusal.getMessage());
            fail(refusal.getMessage());
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(HeadMain.class).error("The {} cannot start", daemon, failure);
            fail("the " + daemon + " cannot start: " + NestedExceptionUtils.getMostSpecificCause(failure));
        }
    }

    private static void fail(String cause) {
        System.err.println(Texts.oneLine(cause));
        System.exit(1);
    }
}
