package pintail.webserver.filters;

import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.coyote.InputBuffer;
import org.apache.coyote.Request;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.apache.tomcat.util.net.SocketWrapperBase;
import pintail.protocol.units.Sizes;
import pintail.webserver.http.CallerCounts;

/**
 * Limits how long a request's thread waits for a slow client to send the body or read the answer. Each caller may keep
 * some threads waiting for the full time. Its further requests are still served, but with much shorter timeouts.
 */
final class ClientTimeouts implements InputBuffer {
    private static final String ATTRIBUTE = ClientTimeouts.class.getName();
    private static final String UNKNOWN_CALLERS = "";
    private static final int MAX_WAITING_PER_CALLER = 50;
    private static final int MAX_WAITING = 250;

    private static final Limits FULL = new Limits(Duration.ofSeconds(20), 32 * Sizes.KIB);
    private static final Limits REDUCED = new Limits(Duration.ofSeconds(1), 4 * Sizes.MIB);

    private final InputBuffer body;
    private final CallerCounts threads;
    private final SocketWrapperBase<?> socket;
    private final boolean chunked;
    private String caller = UNKNOWN_CALLERS;
    private Limits limits = FULL;
    private long received;
    private long waitedNanos;

    /** The longest pause, and the rate below which a body runs out of time. */
    private record Limits(Duration pause, long bytesPerSecond) {}

    /** Counts the threads that serve each caller. Those within its limits may wait for the full time. */
    static CallerCounts newThreadCounts() {
        return new CallerCounts(MAX_WAITING_PER_CALLER, MAX_WAITING);
    }

    ClientTimeouts(Request request, InputBuffer body, SocketWrapperBase<?> socket, CallerCounts threads) {
        this.body = body;
        this.socket = socket;
        this.threads = threads;
        chunked = request.getContentLengthLong() < 0 && request.getHeader("Transfer-Encoding") != null;
    }

    void attachTo(Request request) {
        request.setInputBuffer(this);
        request.setAttribute(ATTRIBUTE, this);
    }

    /** Until this, a request counts together with all others that have proved no identity. */
    static void identify(ServletRequest request, String caller) {
        if (request.getAttribute(ATTRIBUTE) instanceof ClientTimeouts timeouts) {
            timeouts.leaveThread();
            timeouts.caller = caller;
            timeouts.enterThread();
        }
    }

    void enterThread() {
        limits = threads.add(caller) ? FULL : REDUCED;
        socket.setWriteTimeout(limits.pause.toMillis());
    }

    void leaveThread() {
        threads.remove(caller);
    }

    /** For an answer that goes on without a thread of the server. */
    void allowFullPauses() {
        socket.setWriteTimeout(FULL.pause.toMillis());
    }

    @Override
    public int doRead(ApplicationBufferHandler handler) throws IOException {
        long pause = limits.pause.toMillis();
        long left = Math.min(
                pause, pause + received * 1000 / limits.bytesPerSecond - TimeUnit.NANOSECONDS.toMillis(waitedNanos));
        if (left <= 0) {
            throw new SocketTimeoutException("the request's body is too slow");
        }
        long usual = socket.getReadTimeout();
        long began = System.nanoTime();
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        socket.setReadTimeout(left);
        if (chunked) {
            // A chunk's header may come a byte at a time within this one call, and each byte starts the timeout again.
            var unused = done.completeOnTimeout(false, left, TimeUnit.MILLISECONDS)
                    .thenAccept(inTime -> {
                        if (!inTime) {
                            socket.setReadTimeout(1);
                        }
                    });
        }
        try {
            int count = body.doRead(handler);
            received += Math.max(0, count);
            return count;
        } finally {
            done.complete(true);
            waitedNanos += System.nanoTime() - began;
            socket.setReadTimeout(usual);
        }
    }

    @Override
    public int available() {
        return body.available();
    }
}
