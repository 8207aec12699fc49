package pintail.webserver.filters;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.coyote.ActionCode;
import org.apache.coyote.Adapter;
import org.apache.coyote.InputBuffer;
import org.apache.coyote.Processor;
import org.apache.coyote.Request;
import org.apache.coyote.Response;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import pintail.webserver.http.CallerCounts;

/**
 * Tomcat's HTTP, with {@link ClientTimeouts} on each request. A filter could not do that: after the filters, Tomcat
 * still waits to flush the answer and to discard what is left of the body.
 */
public final class TimedHttpProtocol extends Http11NioProtocol {
    private final CallerCounts threads = ClientTimeouts.newThreadCounts();

    /** Makes the web server use this protocol. */
    public static final class Installer implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
        @Override
        public void customize(TomcatServletWebServerFactory server) {
            server.setProtocol(TimedHttpProtocol.class.getName());
        }
    }

    @Override
    protected Processor createProcessor() {
        TimedAdapter timed = new TimedAdapter(getAdapter());
        return new Http11Processor(this, timed) {
            private final InputBuffer body = getRequest().getInputBuffer();

            @Override
            public SocketState service(SocketWrapperBase<?> socket) throws IOException {
                timed.timing = request -> new ClientTimeouts(request, body, socket, threads);
                return super.service(socket);
            }
        };
    }

    /** Tomcat's filters look at the buffer that they have handed over. */
    private static final class Discarded implements ApplicationBufferHandler {
        private ByteBuffer buffer = EMPTY_BUFFER;

        @Override
        public void setByteBuffer(ByteBuffer given) {
            buffer = given;
        }

        @Override
        public ByteBuffer getByteBuffer() {
            return buffer;
        }

        @Override
        public void expand(int size) {}
    }

    /** Serves one request at a time, as its processor does. */
    private final class TimedAdapter implements Adapter {
        private final Adapter next;
        private @Nullable Function<Request, ClientTimeouts> timing;
        private @Nullable ClientTimeouts current;

        TimedAdapter(Adapter next) {
            this.next = next;
        }

        @Override
        public void service(Request request, Response response) throws Exception {
            ClientTimeouts timeouts = requireNonNull(timing).apply(request);
            current = timeouts;
            timeouts.attachTo(request);
            timeouts.enterThread();
            try {
                next.service(request, response);
                AtomicBoolean async = new AtomicBoolean();
                request.action(ActionCode.ASYNC_IS_ASYNC, async);
                if (async.get()) {
                    timeouts.allowFullPauses();
                } else {
                    discardBody(request);
                    closeIfUnread(request);
                }
            } finally {
                timeouts.leaveThread();
            }
        }

        @Override
        public boolean asyncDispatch(Request request, Response response, SocketEvent event) throws Exception {
            ClientTimeouts timeouts = requireNonNull(current);
            timeouts.enterThread();
            try {
                return next.asyncDispatch(request, response, event);
            } finally {
                timeouts.leaveThread();
                closeIfUnread(request);
            }
        }

        /** Most clients read no answer until they have sent all, and would take a refusal for a broken connection. */
        private void discardBody(Request request) {
            try {
                for (long total = 0, count = 0;
                        count >= 0 && total <= getMaxSwallowSize() && !request.isFinished();
                        total += count) {
                    count = request.doRead(new Discarded());
                }
            } catch (IOException slowOrGone) {
                getLog().debug("The rest of a body has not come", slowOrGone);
            }
        }

        private void closeIfUnread(Request request) {
            if (!request.isFinished()) {
                request.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
            }
        }

        @Override
        public boolean prepare(Request request, Response response) throws Exception {
            return next.prepare(request, response);
        }

        @Override
        public void log(Request request, Response response, long time) {
            next.log(request, response, time);
        }

        @Override
        public void checkRecycled(Request request, Response response) {
            next.checkRecycled(request, response);
        }

        @Override
        public String getDomain() {
            return next.getDomain();
        }
    }
}
