package pintail.head;

import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.core.NestedExceptionUtils;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** Runs a head on the state folder that is its argument. If it cannot start, its last line says why. */
public final class HeadMain {
    private HeadMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments.length != 1) {
            System.err.println("usage: HeadMain STATE_FOLDER");
            System.exit(2);
        }
        // The store and the broker log before Spring starts, so LogSetup alone configures logging.
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                LoggerFactory.getLogger(HeadMain.class).error("The thread {} has died", thread.getName(), failure));
        System.setProperty(
                "pintail.state", Path.of(arguments[0]).toAbsolutePath().toString());
        try {
            Head head = Head.start(Path.of(arguments[0]));
            Runtime.getRuntime().addShutdownHook(new Thread(head::close, "shutdown"));
        } catch (Refusal refusal) {
            LoggerFactory.getLogger(HeadMain.class).error("The head cannot start: {}", refusal.getMessage());
            fail(refusal.getMessage());
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(HeadMain.class).error("The head cannot start", failure);
            fail("the head cannot start: " + NestedExceptionUtils.getMostSpecificCause(failure));
        }
    }

    private static void fail(String cause) {
        System.err.println(Texts.oneLine(cause));
        System.exit(1);
    }
}
