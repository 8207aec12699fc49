package pintail.launcher.daemons;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import pintail.cli.shell.Invoker;
import pintail.client.Api;
import pintail.client.ClusterApi;
import pintail.client.Failure;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.api.ClassesCheck;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;

/** Gives DUCC's admin commands the head's state folder, and lets them stop its daemons one by one. */
public final class HeadFolder {
    private final Invoker caller;
    private final LocalState state;

    /** It is the folder that {@code ducc head} would take. */
    public HeadFolder(Invoker caller) throws IOException {
        this.caller = caller;
        this.state = LocalState.ofService(caller);
    }

    public Path path() {
        return state.folder();
    }

    /** The caller, as if DUCC_STATE named this folder. An agent's socket would not vouch for an administrator. */
    public Invoker caller() {
        Map<String, String> environment = new TreeMap<>(caller.environment());
        environment.put("DUCC_STATE", path().toString());
        return new Invoker(
                environment,
                caller.folder(),
                caller.umask(),
                caller.pid(),
                caller.installation(),
                caller.terminal(),
                null);
    }

    public ClusterApi cluster() {
        return new ClusterApi(new Api(state.address(), caller::warn));
    }

    public Settings settings() throws IOException {
        return state.settings();
    }

    public boolean headRuns() {
        return state.head().alive();
    }

    public boolean hasSocket() {
        return Files.exists(state.file(StateFolder.SOCKET));
    }

    /** Cancels nothing. Returns whether it ran. */
    public boolean stopHead(boolean kill) throws IOException {
        if (!headRuns()) {
            state.claim().refuseIfForeign();
            return false;
        }
        FileChannel lock = state.commandLock().createFolderAndTake();
        try (lock) {
            state.claim().refuseIfForeign();
            state.refuseIfHeadInForeground();
            return state.head().stop(kill);
        }
    }

    /** The nodes of {@code ducc up}. */
    public List<NodeName> localNodes() throws IOException {
        return state.agents().stream().map(LocalAgent::name).toList();
    }

    /** Its shares run on. Returns whether it ran. */
    public boolean stopLocalAgent(NodeName node, boolean kill) {
        return state.agent(node).daemon().stop(kill);
    }

    public List<NodeName> startedHosts() throws IOException {
        Path file = state.file(StateFolder.STARTED_HOSTS);
        return Files.exists(file)
                ? Files.readAllLines(file).stream().map(NodeName::new).toList()
                : List.of();
    }

    public void noteStarted(List<NodeName> hosts) throws IOException {
        FileChannel lock = state.commandLock().createFolderAndTake();
        try (lock) {
            PrivateFiles.replace(
                    state.file(StateFolder.STARTED_HOSTS),
                    Stream.concat(startedHosts().stream(), hosts.stream())
                            .distinct()
                            .map(host -> host + "\n")
                            .collect(joining()));
        }
    }

    /** Has the head's own parser read the file. */
    public ClassesCheck checkClasses(Path file) throws IOException {
        Process check = new DaemonLauncher(caller, state)
                .tool("head", "pintail.head.ClassesCheckMain", file.toString())
                .start();
        String answer = new String(check.getInputStream().readAllBytes(), UTF_8);
        if (check.onExit().join().exitValue() != 0) {
            throw Failure.failed("the classes cannot be checked: "
                    + answer.lines().findFirst().orElse("the installation is damaged"));
        }
        return Json.read(answer, ClassesCheck.class);
    }
}
