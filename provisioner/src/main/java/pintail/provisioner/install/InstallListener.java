package pintail.provisioner.install;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.provision.Endpoint;
import pintail.protocol.state.Setting;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.transport.Threads;

/**
 * The HTTP server for installers. It is the one port of the head that has neither TLS nor tokens, since firmware and
 * installers can bring neither.
 */
public final class InstallListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(InstallListener.class);
    private static final int REQUESTS_AT_ONCE = 128;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            REQUESTS_AT_ONCE,
            REQUESTS_AT_ONCE,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            Threads.named("install-listener"));
    private final HttpServer server;

    public InstallListener(Endpoint endpoint) {
        // A machine that loses power in mid-request must not hold a thread for good. These are in seconds.
        System.setProperty("sun.net.httpserver.maxReqTime", "120");
        System.setProperty("sun.net.httpserver.maxRspTime", "3600");
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(
                    new InetSocketAddress(
                            InetAddress.getAllByName(endpoint.address().toString())[0], endpoint.port()),
                    1024);
        } catch (IOException failure) {
            throw Refusal.conflict(Setting.PROVISION_LISTEN.key() + ": cannot listen on " + endpoint.address() + ":"
                    + endpoint.port() + ": " + failure.getMessage());
        }
        threads.allowCoreThreadTimeOut(true);
        server.setExecutor(threads);
    }

    public InetSocketAddress address() {
        return server.getAddress();
    }

    public void serve(InstallRoutes routes) {
        server.createContext("/", http -> {
            Exchange exchange = new Exchange(http);
            try {
                routes.answer(exchange);
            } catch (Refusal refusal) {
                exchange.refuse(refusal);
            } catch (IOException | RuntimeException failure) {
                LOG.warn(
                        "The install listener failed on {} from {}: {}",
                        Texts.oneLine(exchange.line()),
                        exchange.sender(),
                        failure.toString());
                if (http.getResponseCode() > 0) {
                    // This drops the connection, so that half an answer does not pass for a whole one.
                    throw failure;
                }
                exchange.answer(500, "the head failed: its log says why\n");
            }
            http.close();
        });
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
