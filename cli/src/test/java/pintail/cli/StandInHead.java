package pintail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import pintail.client.Works;
import pintail.protocol.Json;
import pintail.protocol.Secret;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.files.InputChunk;
import pintail.protocol.state.StateFolder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BinaryNode;

/** A head's two listeners, with scripted answers. Each start takes a new port and hands out a new token. */
public final class StandInHead implements AutoCloseable {
    public record Call(String route, String query, Headers headers, JsonNode body) {}

    public record Answer(int status, Object body, String link, int retryAfter) {
        public Answer(int status, Object body, String link) {
            this(status, body, link, 0);
        }

        public static Answer throttled(int retryAfter) {
            return new Answer(429, Map.of("detail", "you have sent too many requests"), "", retryAfter);
        }

        public static final Answer HANG_UP = new Answer(0, "", "");

        public static Answer ok(Object body) {
            return new Answer(200, body instanceof Works work ? work.view() : body, "");
        }

        public static Answer problem(int status, String detail) {
            return new Answer(status, Map.of("detail", detail), "");
        }
    }

    private final Path state;
    private final Map<String, Function<Call, Answer>> routes = new ConcurrentHashMap<>();
    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private HttpServer http;
    private ServerSocketChannel socket;
    private volatile String token;

    public StandInHead(Path state) throws IOException {
        this.state = Files.createDirectories(state);
        start();
    }

    public void start() throws IOException {
        forgetTokens();
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        http.createContext("/api/v1", this::serve);
        http.start();
        Files.writeString(state.resolve(StateFolder.PORTS), "{}");
        Files.deleteIfExists(state.resolve(StateFolder.SOCKET));
        socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(state.resolve(StateFolder.SOCKET)));
        ServerSocketChannel listening = socket;
        new Thread(() -> admitAll(listening)).start();
    }

    public String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    public String token() {
        return token;
    }

    public void forgetTokens() {
        token = UUID.randomUUID().toString();
    }

    /** {@code route} is like {@code GET /work/12}. The last answer is repeated. */
    public void on(String route, Answer... answers) {
        AtomicInteger next = new AtomicInteger();
        on(route, call -> answers[Math.min(next.getAndIncrement(), answers.length - 1)]);
    }

    public void on(String route, Function<Call, Answer> answer) {
        routes.put(route, answer);
    }

    /** Lets work 12 be an attached program that prints this and takes no input. */
    public void onStreams(byte[] stdout, byte[] stderr) {
        on("POST /work/12/stdin", Answer.ok(new InputChunk.Taken(0, true)));
        Map.of("stdout", stdout, "stderr", stderr)
                .forEach((name, bytes) -> on("GET /work/12/" + name, call -> {
                    int offset = Integer.parseInt(call.query().substring("offset=".length()));
                    byte[] piece = Arrays.copyOfRange(bytes, offset, Math.min(bytes.length, offset + 5));
                    return new Answer(piece.length == 0 ? 204 : 200, piece, "");
                }));
    }

    public List<Call> calls(String route) {
        return calls.stream().filter(call -> call.route().equals(route)).toList();
    }

    private void admitAll(ServerSocketChannel listening) {
        while (listening.isOpen()) {
            try (SocketChannel client = listening.accept()) {
                LocalLogin login =
                        new LocalLogin(url(), new UserName("ops"), new Secret(token), Instant.MAX, Trust.NONE);
                client.write(UTF_8.encode(Json.write(login) + "\n"));
            } catch (IOException closed) {
                // The loop's condition tells whether it was the listener or only a client.
            }
        }
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] sent = exchange.getRequestBody().readAllBytes();
            boolean json = !"application/octet-stream"
                    .equals(exchange.getRequestHeaders().getFirst("Content-Type"));
            Call call = new Call(
                    exchange.getRequestMethod() + " "
                            + exchange.getRequestURI().getPath().substring("/api/v1".length()),
                    requireNonNullElse(exchange.getRequestURI().getQuery(), ""),
                    exchange.getRequestHeaders(),
                    json ? Json.MAPPER.readTree(sent) : BinaryNode.valueOf(sent));
            Answer answer = Answer.problem(401, "the token is not valid");
            if (("Bearer " + token).equals(call.headers().getFirst("Authorization"))) {
                calls.add(call);
                answer = routes.getOrDefault(call.route(), any -> Answer.problem(404, "there is no such work"))
                        .apply(call);
            }
            if (!answer.equals(Answer.HANG_UP)) {
                byte[] body = answer.body() instanceof byte[] raw ? raw : Json.MAPPER.writeValueAsBytes(answer.body());
                exchange.getResponseHeaders().add("Link", answer.link());
                if (answer.status() == 429) {
                    exchange.getResponseHeaders().add("Retry-After", Integer.toString(answer.retryAfter()));
                }
                exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
        http.stop(0);
    }
}
