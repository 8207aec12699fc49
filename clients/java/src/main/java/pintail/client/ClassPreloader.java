package pintail.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Proxy;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.nio.channels.SocketChannel;
import java.time.Instant;

/**
 * Loads the classes that a first request needs on another thread, while a command parses its options. It connects to
 * nothing.
 */
public final class ClassPreloader {
    private ClassPreloader() {}

    public static void start() {
        Thread thread = new Thread(ClassPreloader::run, "class-preloader");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run() {
        try {
            SocketChannel.open(StandardProtocolFamily.UNIX).close();
            var unusedTree = JsonText.read(new String(JsonText.write(JsonText.read("{\"a\": [1, \"b\"]}")), UTF_8));
            var unusedConnection = URI.create("http://127.0.0.1").toURL().openConnection(Proxy.NO_PROXY);
            var unusedTime = Instant.parse("2000-01-01T00:00:00Z");
        } catch (IOException forTheRequestToReport) {
            // If it matters, the request meets it again.
        }
    }
}
