package pintail.jobdriver.sidecar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pintail.protocol.HostPort;
import pintail.protocol.text.Refusal;
import pintail.transport.Threads;

/** A health check that gets an http or https URL, or connects to a tcp one. */
final class UrlProbe implements Probe {
    /** Bounds the attempts that are stuck where nothing can end them, as in a DNS lookup. */
    private static final int MAX_THREADS = 4;

    static {
        // A connection that is kept would hold the only thread of a simple server. Asking the server to close is not
        // enough: the JDK goes on draining a body that was cut short.
        System.setProperty("http.keepAlive", "false");
    }

    private final String url;
    private final Duration timeout;
    private final ExecutorService attempts = new ThreadPoolExecutor(
            0, MAX_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Threads.named("probe"));

    UrlProbe(String url, Duration timeout) {
        this.url = url;
        this.timeout = timeout;
    }

    /** A socket's timeouts bound each read, and neither their sum nor a lookup. So another thread makes the attempt. */
    @Override
    public ProbeResult check() throws InterruptedException {
        try {
            URI target = new URI(url);
            return switch (String.valueOf(target.getScheme()).toLowerCase(Locale.ROOT)) {
                case "tcp" -> connect(HostPort.parse(String.valueOf(target.getAuthority())));
                case "http", "https" -> get(target);
                default -> ProbeResult.failed(url + " is not an http, https or tcp URL");
            };
        } catch (TimeoutException | RejectedExecutionException late) {
            return ProbeResult.timedOut(timeout);
        } catch (ExecutionException failure) {
            return failed(requireNonNull(failure.getCause()));
        } catch (IOException | URISyntaxException | IllegalArgumentException | Refusal failure) {
            return failed(failure);
        }
    }

    private ProbeResult connect(HostPort address)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            return inTime(() -> {
                socket.connect(new InetSocketAddress(address.host(), address.port()), timeoutMillis());
                return ProbeResult.PASSED;
            });
        }
    }

    private ProbeResult get(URI target) throws IOException, InterruptedException, ExecutionException, TimeoutException {
        if (target.getAuthority() == null) {
            return ProbeResult.failed(url + " names no host");
        }
        var http = (HttpURLConnection) target.toURL().openConnection(Proxy.NO_PROXY);
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(timeoutMillis());
        http.setReadTimeout(timeoutMillis());
        http.setRequestProperty("Accept", "*/*");
        http.setRequestProperty("Connection", "close");
        try {
            return inTime(() -> answer(http));
        } catch (TimeoutException late) {
            // Ends a wait for the headers, but may itself wait for a read of the body.
            Threads.start("disconnect", http::disconnect);
            throw late;
        }
    }

    private static ProbeResult answer(HttpURLConnection http) throws IOException {
        try {
            int status = http.getResponseCode();
            if (status < HttpURLConnection.HTTP_OK || status >= HttpURLConnection.HTTP_BAD_REQUEST) {
                return ProbeResult.failed(status < 0 ? "the answer is not HTTP" : "status " + status);
            }
            InputStream body = http.getInputStream();
            byte[] bytes = new byte[MAX_BYTES];
            int length = 0;
            for (int more = 0;
                    more >= 0
                            && length < bytes.length
                            && !Thread.currentThread().isInterrupted(); ) {
                more = body.read(bytes, length, bytes.length - length);
                length += Math.max(0, more);
            }
            return ProbeResult.passed(new String(bytes, 0, length, UTF_8));
        } finally {
            http.disconnect();
        }
    }

    private ProbeResult inTime(Callable<ProbeResult> attempt)
            throws InterruptedException, ExecutionException, TimeoutException {
        Future<ProbeResult> result = attempts.submit(attempt);
        try {
            return result.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            result.cancel(true);
        }
    }

    private int timeoutMillis() {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(1, timeout.toMillis()));
    }

    private ProbeResult failed(Throwable cause) {
        String message = requireNonNullElse(cause.getMessage(), cause.toString());
        if (cause instanceof SocketTimeoutException) {
            return ProbeResult.timedOut(timeout);
        }
        if (cause instanceof UnknownHostException) {
            return ProbeResult.failed("unknown host " + message);
        }
        return ProbeResult.failed(cause instanceof SocketException ? message.toLowerCase(Locale.ROOT) : message);
    }
}
