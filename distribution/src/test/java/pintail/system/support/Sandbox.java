package pintail.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.springframework.util.FileSystemUtils;
import pintail.protocol.NodeName;
import pintail.protocol.api.ProcessView;
import pintail.protocol.state.StateFolder;

/**
 * A home and a state folder that every user can reach. Closing it runs {@code ducc down}, and removes it unless the system
 * property {@code pintail.keep} is true.
 */
public final class Sandbox implements AutoCloseable {
    static {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
    }

    private final Path installation;
    private final Path root;
    private final Shell shell;
    private final Set<Victim> victims = ConcurrentHashMap.newKeySet();

    public Sandbox() throws IOException {
        this(Installation.shared());
    }

    public Sandbox(Path installation) throws IOException {
        this.installation = installation;
        root = Files.createTempDirectory("pintail test ");
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
        shell = shellAt("me", List.of());
    }

    Shell shellAt(String home, List<String> prefix) throws IOException {
        Path folder = Files.createDirectories(root.resolve(home));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Map<String, String> environment = Map.of(
                "HOME", folder.toString(),
                "PATH", installation.resolve("bin") + ":/usr/local/bin:/usr/bin:/bin:" + System.getenv("PATH"),
                "LANG", "C.UTF-8",
                "JAVA_HOME", System.getProperty("java.home"),
                "DUCC_STATE", state().toString());
        return new Shell(installation, folder, environment, prefix);
    }

    public Path state() {
        return root.resolve("state");
    }

    public Shell shell() {
        return shell;
    }

    /** The shell of the user {@code nobody}. */
    public Shell secondUser() throws IOException {
        Needs.root();
        return shellAt("nobody", List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups", "--"));
    }

    public Sandbox up(String options) {
        shell.ducc("up --port 0 " + options).succeeded();
        return this;
    }

    public Api api() {
        return Api.of(shell);
    }

    /** Each live process that was started from this sandbox or works in it. */
    public List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses().filter(this::isOurs).toList();
    }

    /** Empty unless it is a live process of this sandbox. If it is paused, closing the sandbox continues it. */
    public Optional<Victim> victim(long pid) {
        Optional<Victim> victim = ProcessHandle.of(pid).filter(this::isOurs).map(process -> new Victim(this, process));
        victim.ifPresent(victims::add);
        return victim;
    }

    public void resumeAll() {
        victims.forEach(Victim::resume);
    }

    public Victim victim(ProcessView process) {
        return victim(process.status().pid()).orElseThrow();
    }

    /** The JVMs of a main class, such as {@code RunnerMain}, whose command line also has {@code more}. */
    public List<Victim> jvms(String mainClass, String more) {
        return processes().stream()
                .filter(process ->
                        isJvm(process, mainClass) && commandLine(process).contains(more))
                .flatMap(process -> victim(process.pid()).stream())
                .toList();
    }

    public Optional<Victim> head() {
        return jvms("HeadMain", "").stream().findFirst();
    }

    public Optional<Victim> agent(NodeName node) {
        return jvms("AgentMain", agentFolder(node) + "\0").stream().findFirst();
    }

    public Optional<Victim> runner(NodeName node, String user) {
        return jvms("RunnerMain", agentFolder(node) + "\0" + user + "\0").stream()
                .findFirst();
    }

    public Path agentFolder(NodeName node) {
        return state().resolve(StateFolder.AGENTS).resolve(node.value());
    }

    /** A supervisor has its JVM's command among its own arguments, and a JVM's fork has all of it until its exec. */
    static boolean isJvm(ProcessHandle process, String mainClass) {
        String command = commandLine(process);
        return command.split("\0", 2)[0].endsWith("/java")
                && command.contains("." + mainClass + "\0")
                && process.parent()
                        .filter(parent -> commandLine(parent).equals(command))
                        .isEmpty();
    }

    static String commandLine(ProcessHandle process) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), "cmdline")), UTF_8);
        } catch (IOException gone) {
            return "";
        }
    }

    boolean isOurs(ProcessHandle process) {
        try {
            return commandLine(process).contains(root.toString())
                    || Files.readSymbolicLink(Path.of("/proc/" + process.pid(), "cwd"))
                            .startsWith(root);
        } catch (IOException goneOrForeign) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        resumeAll();
        // A spawner shows nothing of the sandbox but their parent.
        List<ProcessHandle> offspring =
                processes().stream().flatMap(ProcessHandle::descendants).toList();
        Outcome down = shell.ducc("down");
        List<ProcessHandle> left = Stream.concat(processes().stream(), offspring.stream())
                .distinct()
                .toList();
        List<String> commands = left.stream()
                .map(Sandbox::commandLine)
                .filter(line -> !line.isEmpty())
                .toList();
        left.forEach(ProcessHandle::destroyForcibly);
        if (Boolean.getBoolean("pintail.keep")) {
            System.out.println("Kept " + root);
        } else {
            FileSystemUtils.deleteRecursively(root);
        }
        down.succeeded();
        assertThat(commands).as("processes left after ducc down").isEmpty();
    }
}
