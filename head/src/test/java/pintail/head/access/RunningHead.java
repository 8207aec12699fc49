package pintail.head.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.util.FileSystemUtils;
import pintail.head.Head;
import pintail.orchestrator.access.Authenticator;
import pintail.orchestrator.database.HeadAddress;
import pintail.protocol.BrokerAccess;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.Secret;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.AuditEntry;
import pintail.protocol.api.Headers;
import pintail.protocol.api.JoinTicket;
import pintail.protocol.api.WorkView;
import pintail.protocol.state.StateFolder;
import pintail.protocol.work.Role;
import pintail.transport.Identity;
import pintail.transport.TokenSigner;
import pintail.transport.local.UnixAccount;

/** A real head in this JVM, with no agents. Its users are accounts that Debian and its relatives always have. */
final class RunningHead implements AutoCloseable {
    static final String OWNER = "games";
    static final String OTHER = "man";
    static final String ADMINISTRATOR = "lp";
    static final String SYSTEM_ACCOUNT = "daemon";
    static final String JOB = "{\"range\": \"1-2\", \"command\": [\"true\"], \"working_directory\": \"/\"}";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final AtomicReference<ApplicationContext> STARTED = new AtomicReference<>();

    final Path folder = Files.createTempDirectory("head");
    final SteeredClock clock = new SteeredClock();
    final ApplicationContext spring;
    private final Head head;
    private final HeadAddress address;

    /** Named in spring.factories. */
    static final class Spy implements ApplicationListener<ContextRefreshedEvent> {
        @Override
        public void onApplicationEvent(ContextRefreshedEvent event) {
            STARTED.set(event.getApplicationContext());
        }
    }

    record Client(
            String url, @Nullable String token, @Nullable String actingFor) {
        Client as(String user) {
            return new Client(url, token, user);
        }

        HttpRequest.Builder request(String line, String body) {
            String[] words = line.split(" ", 2);
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + words[1]))
                    .timeout(Duration.ofSeconds(90))
                    .method(words[0], HttpRequest.BodyPublishers.ofString(body));
            if (token != null) {
                request.header("Authorization", "Bearer " + token);
            }
            return actingFor == null ? request : request.header(Headers.ACT_AS, actingFor);
        }

        HttpResponse<String> send(String line, String body) {
            return exchange(request(line, body), HttpResponse.BodyHandlers.ofString());
        }

        int status(String line) {
            return send(line, "").statusCode();
        }

        <T> T ask(String line, String body, Class<T> type) {
            HttpResponse<String> response = send(line, body);
            assertThat(response.statusCode())
                    .as("%s: %s", line, response.body())
                    .isLessThan(300);
            return Json.read(response.body(), type);
        }

        WorkView submit(String options) {
            return ask("POST /api/v1/work", options, WorkView.class);
        }
    }

    static <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return HTTP.send(request.build(), handler);
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private RunningHead() throws IOException, InterruptedException {
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        Files.writeString(folder.resolve(StateFolder.SETTINGS), "ducc.ws.port=0\nducc.uid.min=5\n");
        head = new Head(clock);
        head.start(folder);
        spring = requireNonNull(STARTED.get());
        address = spring.getBean(HeadAddress.Host.class)
                .at(spring.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    /** One for all tests, with its list of administrators put back. */
    static RunningHead shared(ExtensionContext context) throws IOException {
        for (String user : List.of(OWNER, OTHER, ADMINISTRATOR, SYSTEM_ACCOUNT)) {
            boolean present = UnixAccount.find(new UserName(user)).isPresent();
            assertThat(present || !"true".equals(System.getenv("CI")))
                    .as("the account " + user)
                    .isTrue();
            Assumptions.assumeTrue(present, "needs the account " + user);
        }
        RunningHead shared = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .computeIfAbsent(RunningHead.class, key -> start(), RunningHead.class);
        Files.writeString(shared.administrators(), ADMINISTRATOR + "\n");
        return shared;
    }

    private static RunningHead start() {
        try {
            return new RunningHead();
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException(failure);
        }
    }

    Path administrators() {
        return folder.resolve(StateFolder.ADMINISTRATORS);
    }

    Client holding(@Nullable Secret token) {
        return new Client(address.url(), token == null ? null : token.value(), null);
    }

    Client user(String name) {
        return holding(spring.getBean(Authenticator.class)
                .admit(new UserName(name), address)
                .token());
    }

    Client root() {
        return user("root");
    }

    /** Makes the node a member if it is not. */
    Client node(String name) {
        return holding(root().ask("POST /api/v1/nodes/" + name + "/credential", "", BrokerAccess.class)
                .credential());
    }

    Client userOn(String node, String name) {
        var unused = node(node);
        return holding(spring.getBean(Authenticator.class)
                .admit(new UserName(name), new NodeName(node), address)
                .token());
    }

    Client job(WorkId id) throws IOException {
        return signed(Identity.of(new ShareId(id, 1), Role.DRIVER));
    }

    Client signed(Identity identity) throws IOException {
        byte[] key = Files.readAllBytes(folder.resolve(StateFolder.PRIVATE).resolve(StateFolder.SIGNING_KEY));
        return holding(new TokenSigner(key, InstantSource.system()).issue(identity));
    }

    Client joiner() {
        return holding(
                root().ask("POST /api/v1/join-tokens", "", JoinTicket.class).token());
    }

    /** Newest first. */
    List<AuditEntry> auditOf(String user) {
        return List.of(root().ask(
                        "GET /api/v1/audit?limit=1000&user=" + URLEncoder.encode(user, UTF_8), "", AuditEntry[].class));
    }

    @Override
    public void close() throws IOException {
        head.close();
        FileSystemUtils.deleteRecursively(folder);
    }
}
