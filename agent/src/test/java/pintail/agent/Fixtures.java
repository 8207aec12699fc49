package pintail.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Assumptions;
import pintail.agent.runner.RunnerCommand;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.Secret;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.Launch;
import pintail.protocol.units.Sizes;
import pintail.transport.local.UnixAccount;
import pintail.transport.process.KernelFiles;
import pintail.transport.process.ProcessStat;

/** What the tests of this module share. */
public final class Fixtures {
    public static final NodeName NODE = new NodeName("n1");
    public static final UserName NOBODY = new UserName("nobody");
    public static final Launch.Limits ROOMY = new Launch.Limits(256 * Sizes.MIB, 1000, 256, 0, 0);

    private Fixtures() {}

    /** Skips the test on a machine that lacks something, except in CI. */
    public static void need(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as("CI needs " + what).isTrue();
        }
        Assumptions.assumeTrue(present, "needs " + what);
    }

    public static void needRoot() {
        need(self().equals(UserName.ROOT), "root");
    }

    public static UserName self() {
        try {
            return UnixAccount.self();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Patient enough for an emulated machine. */
    public static ConditionFactory soon() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(2));
    }

    public static AgentConfig config(BrokerAccess broker, boolean cgroups) {
        return new AgentConfig(NODE, broker, new TreeMap<>(), new TreeMap<>(), 0, 1, cgroups, "", "", "");
    }

    public static BrokerAccess unusedBroker() {
        return new BrokerAccess(
                "tcp://127.0.0.1:1", UUID.randomUUID(), new Secret("the node's credential"), Trust.NONE);
    }

    public static Path chmod(Path path, String permissions) throws IOException {
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
    }

    public static boolean alive(long pid) {
        return ProcessStat.of(pid).isPresent();
    }

    /** The cgroups that the agents of a folder made and that still exist. */
    public static List<Path> cgroupsOf(Path agentFolder) {
        return KernelFiles.read(agentFolder.resolve("cgroups.txt"))
                .lines()
                .map(Path::of)
                .filter(Files::exists)
                .toList();
    }

    /** A shell script in place of the runner's JVM. Its text is its version. */
    public record ScriptRunner(String version) implements RunnerCommand {
        @Override
        public List<String> words() {
            return List.of("sh", "-c", version);
        }
    }
}
