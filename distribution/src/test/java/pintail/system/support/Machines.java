package pintail.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Machines on one network, as namespaces. Each has its own address, host name, {@code /run} and {@code /var/lib}; they
 * share the sandbox's folder and their accounts. Their switch is a bridge in a namespace of its own, so nothing here
 * touches the real machine's network. Close this before the sandbox.
 */
public final class Machines implements AutoCloseable {
    /** An ordinary account that only these machines have. */
    public static final String USER = "ada";

    private static final String UID = "42133";
    private static final String SUBNET = "10.133.0.";

    private static final String SWITCH = """
            ip link add name switch type bridge
            ip link set switch up
            nft -f - <<END
            table bridge faults {
                set unplugged { type ifname; }
                chain traffic {
                    type filter hook forward priority 0
                    iifname @unplugged drop
                    oifname @unplugged drop
                }
            }
            END
            """;

    private static final String MACHINE = """
            mount -t tmpfs -o mode=755 tmpfs /run
            mount --bind "$NAME" /var/lib
            for file in hosts passwd group; do mount --bind "$file.shared" "/etc/$file"; done
            echo "$NAME" > /proc/sys/kernel/hostname
            ip link set lo up
            ip link add name eth0 type veth peer name "$PORT" netns "$SWITCH"
            ip address add "$ADDRESS/24" dev eth0
            ip link set eth0 up
            nsenter --target "$SWITCH" --net ip link set "$PORT" master switch up
            """;

    /** Hides what an installer writes to under empty folders of the machine's own. */
    private static final String EMPTY_DISK = """
            for folder in /opt /usr/local/sbin /var/log /root; do mount -t tmpfs -o mode=755 tmpfs "$folder"; done
            """;

    private static final String BLANK = """
            ip address flush dev eth0
            ip link set eth0 address "$MAC"
            """ + EMPTY_DISK;

    private final Sandbox sandbox;
    private final Shell outside;
    private final Process network;
    private final List<Machine> machines = new ArrayList<>();

    public Machines(Sandbox sandbox) throws IOException {
        Needs.root();
        Stream.of("ip", "nft", "unshare", "nsenter").forEach(Needs::program);
        this.sandbox = sandbox;
        outside = sandbox.shellAt("machines", List.of());
        Needs.that(outside.bash("unshare --net --mount --uts true").code() == 0, "needs the right to make namespaces");
        outside.write("hosts.shared", "127.0.0.1 localhost\n");
        String home = sandbox.shellAt(USER, List.of()).folder().toString();
        share("passwd", String.join(":", USER, "x", UID, UID, "", home, "/bin/sh"));
        share("group", String.join(":", USER, "x", UID, ""));
        outside.bash("chmod a+r ./*.shared").succeeded();
        network = hold(SWITCH, Map.of());
    }

    private void share(String file, String line) throws IOException {
        outside.write(file + ".shared", Files.readString(Path.of("/etc", file)).strip() + "\n" + line + "\n");
    }

    /** The namespaces last as long as the process, which ends with its input, and so with this JVM at the latest. */
    private Process hold(String setUp, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--mount",
                        "--uts",
                        "--propagation=private",
                        "bash",
                        "-ec",
                        setUp + "cd /; echo ready; exec cat > /dev/null 2>&1")
                .directory(outside.folder().toFile())
                .redirectErrorStream(true);
        builder.environment().putAll(variables);
        Process holder = builder.start();
        assertThat(new String(holder.getInputStream().readAllBytes(), UTF_8)).endsWith("ready\n");
        return holder;
    }

    /** Every machine knows it by {@code name}. */
    public Machine add(String name) throws IOException {
        return add(name, MACHINE, "");
    }

    /** It has no address until it gets one by DHCP. */
    public Machine addBlank(String name, String mac) throws IOException {
        return add(name, MACHINE + BLANK, mac);
    }

    /** Cuts the power of one from {@link #addBlank}, and empties its disk. */
    public void wipe(Machine blank) {
        blank.crash();
        blank.root().ducc("agent --leave").succeeded();
        blank.root().bash(EMPTY_DISK + "mount -t tmpfs -o mode=755 tmpfs /run").succeeded();
    }

    private Machine add(String name, String setUp, String mac) throws IOException {
        int number = machines.size() + 1;
        String address = SUBNET + number;
        Path varLib = Files.createDirectory(outside.folder().resolve(name));
        Files.setPosixFilePermissions(varLib, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(
                outside.folder().resolve("hosts.shared"), address + " " + name + "\n", StandardOpenOption.APPEND);
        Process holder = hold(
                setUp,
                Map.of(
                        "MAC",
                        mac,
                        "NAME",
                        name,
                        "ADDRESS",
                        address,
                        "PORT",
                        portOf(address),
                        "SWITCH",
                        Long.toString(network.pid())));
        Machine machine = new Machine(
                name,
                address,
                varLib.resolve("ducc"),
                holder,
                shellOn(holder, "root-" + name, List.of()),
                shellOn(holder, USER, List.of("setpriv", "--reuid=" + UID, "--regid=" + UID, "--clear-groups", "--")));
        machines.add(machine);
        return machine;
    }

    /** Not by {@code ip netns exec}, which mounts a new /sys and so hides the cgroups. */
    private Shell shellOn(Process holder, String home, List<String> asUser) throws IOException {
        Shell plain = sandbox.shellAt(home, List.of()).without("DUCC_STATE");
        List<String> prefix = new ArrayList<>(List.of(
                "nsenter",
                "--target",
                Long.toString(holder.pid()),
                "--net",
                "--mount",
                "--uts",
                "env",
                "--chdir",
                plain.folder().toString()));
        prefix.addAll(asUser);
        return new Shell(plain.installation(), plain.folder(), plain.environment(), prefix);
    }

    private static String portOf(String address) {
        return "port" + address.substring(SUBNET.length());
    }

    /** The switch silently drops all that the machine sends or is sent. */
    public void cutOff(Machine machine) {
        changeUnplugged("add", machine);
    }

    public void restore(Machine machine) {
        changeUnplugged("delete", machine);
    }

    private void changeUnplugged(String verb, Machine machine) {
        outside.bash("nsenter --target %d --net nft %s element bridge faults unplugged '{ %s }'"
                        .formatted(network.pid(), verb, portOf(machine.address())))
                .succeeded();
    }

    /** Kills all that runs on them, and removes the cgroups of their agents. */
    @Override
    public void close() throws IOException {
        try {
            machines.forEach(Machine::crash);
            machines.stream()
                    .filter(Machine::hasJoined)
                    .map(machine -> machine.root().start("", "agent --leave"))
                    .toList()
                    .forEach(leaving -> leaving.finish().succeeded());
        } finally {
            machines.forEach(
                    machine -> machine.holder().destroyForcibly().onExit().join());
            network.destroyForcibly().onExit().join();
        }
    }
}
