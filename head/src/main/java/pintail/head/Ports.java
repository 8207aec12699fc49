package pintail.head;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import pintail.protocol.Json;
import pintail.protocol.Refusal;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.transport.local.DurableFiles;

/** The ports that a head listens on; 0 stands for any free one. */
record Ports(int http, int broker) {
    private static final int USUAL_HTTP = 42133;

    /** Off loopback, nodes keep the broker's address for good, so it must not change from one start to the next. */
    static final int USUAL_BROKER = 42134;

    /**
     * After a crash the head returns to the ports that it had, because agents and jobs are still looking for it there.
     * A port that is set and in use is refused.
     */
    static Ports choose(Path stateFolder, Settings settings, InetAddress address) throws IOException {
        Path file = stateFolder.resolve(StateFolder.PORTS);
        Ports before = Files.exists(file) ? Json.read(Files.readString(file), Ports.class) : new Ports(0, 0);
        boolean usual = settings.text(Setting.HTTP_PORT).isEmpty();
        int http = usual ? 0 : settings.count(Setting.HTTP_PORT);
        if (http == 0) {
            http = IntStream.of(before.http, usual ? USUAL_HTTP : 0)
                    .filter(port -> port != 0 && isFree(address, port))
                    .findFirst()
                    .orElse(0);
        }
        int broker = settings.count(Setting.BROKER_PORT);
        if (!settings.text(Setting.BROKER_URL).isEmpty()) {
            broker = 0;
        } else if (broker == 0) {
            broker = before.broker != 0 || address.isLoopbackAddress() ? before.broker : USUAL_BROKER;
        }
        requireFree(address, http, "choose another with --port");
        requireFree(
                address,
                broker,
                broker == before.broker
                        ? "running work expects the broker there; free it, or give that work up with `ducc down`"
                        : "set another " + Setting.BROKER_PORT.key());
        return new Ports(http, broker);
    }

    void remember(Path stateFolder) throws IOException {
        DurableFiles.replace(stateFolder.resolve(StateFolder.PORTS), Json.MAPPER.writeValueAsBytes(this));
    }

    private static void requireFree(InetAddress address, int port, String advice) {
        if (port != 0 && !isFree(address, port)) {
            throw Refusal.conflict("port " + port + " is in use or not allowed: " + advice);
        }
    }

    private static boolean isFree(InetAddress address, int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, address)) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
