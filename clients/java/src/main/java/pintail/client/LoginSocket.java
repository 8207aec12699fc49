package pintail.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import pintail.protocol.Json;
import pintail.protocol.api.LocalLogin;
import pintail.protocol.text.Refusal;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Gets a token from the Unix socket of a head or an agent, which identifies a local user by their peer credentials. */
final class LoginSocket {
    /** The kernel allows 107 bytes, and the JDK a little less. */
    private static final int MAX_PATH_LENGTH = 100;

    private LoginSocket() {}

    static Credentials read(Path socket, Duration timeout) throws IOException {
        if (socket.toString().getBytes(UTF_8).length <= MAX_PATH_LENGTH) {
            return readDirectly(socket, timeout);
        }
        Path folder = Files.createTempDirectory("ducc");
        Path link = folder.resolve("s");
        try {
            return readDirectly(Files.createSymbolicLink(link, socket), timeout);
        } finally {
            Files.deleteIfExists(link);
            Files.delete(folder);
        }
    }

    private static Credentials readDirectly(Path socket, Duration timeout) throws IOException {
        Deadline deadline = Deadline.after(timeout);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
                Selector selector = Selector.open()) {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            ByteBuffer buffer = ByteBuffer.allocate(4096);
            while (channel.read(buffer.clear()) >= 0) {
                line.write(buffer.array(), 0, buffer.position());
                if (deadline.passed()) {
                    throw new IOException("timed out");
                }
                selector.select(ready -> {}, deadline.cap(timeout).toMillis() + 1);
            }
        }
        try {
            JsonNode answer = JsonText.read(line.toString(UTF_8));
            if (answer.has("refusal")) {
                LocalLogin.Denial denial = Json.MAPPER.treeToValue(answer, LocalLogin.Denial.class);
                if (denial.refusal() == Refusal.Code.UNAVAILABLE) {
                    throw new NoActiveHead(denial.reason());
                }
                throw denial.toRefusal();
            }
            LocalLogin login = RecordReader.read(answer, LocalLogin.class);
            return new Credentials(login.url(), login.token(), login.trust());
        } catch (JacksonException | IllegalArgumentException cutShort) {
            throw new IOException("its socket gave no token", cutShort);
        }
    }
}
