package pintail.launcher.daemons;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.cli.cluster.NodesText;
import pintail.cli.shell.Folders;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.client.Api;
import pintail.client.ClusterApi;
import pintail.client.Deadline;
import pintail.client.Failure;
import pintail.protocol.api.NodeView;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.SettingsText;
import pintail.protocol.state.StateFolder;
import pintail.protocol.units.Durations;

/** Brings a state folder's head and agents to what its settings say, or leaves everything as it was. */
public final class Startup {
    private static final Duration HEAD_WAIT = Duration.ofMinutes(3);
    /** These are read by {@code ducc up}; the head reads the others. */
    private static final Set<Setting> AGENT_SETTINGS = EnumSet.of(
            Setting.LOCAL_NODES,
            Setting.LOCAL_MEMORY,
            Setting.LOCAL_CPUS,
            Setting.LOCAL_GPUS,
            Setting.CGROUPS,
            Setting.SCRATCH_FOLDER);

    private final Terminal terminal;
    private final LocalState state;
    private final DaemonLauncher launcher;
    private final ClusterApi cluster;
    private final UndoStack undo = new UndoStack();

    public Startup(Invoker caller) {
        this.terminal = caller.terminal();
        this.state = LocalState.of(caller);
        this.launcher = new DaemonLauncher(caller, state);
        this.cluster = new ClusterApi(new Api(state.address(), terminal::warn));
    }

    /**
     * Returns the cluster's nodes once work can be placed on the local ones. With {@code cold}, the head that this
     * starts cancels all unfinished work.
     */
    public List<NodeView> up(Map<Setting, String> changes, boolean cold) throws IOException {
        List<Path> made;
        Optional<FileChannel> lock;
        do {
            made = PrivateFiles.createFolder(state.folder(), PrivateFiles.OPEN_FOLDER);
            lock = state.commandLock().take();
        } while (lock.isEmpty());
        try {
            state.claim().refuseIfForeign();
            state.refuseIfHeadInForeground();
            planRemovalIfNew(made);
            state.refuseIfFull();
            requestStart(cold);
            discardOutdatedAgents();
            List<NodeView> nodes = start(changes);
            warnOfProblems(nodes);
            return nodes;
        } catch (IOException | RuntimeException problem) {
            undo.run(terminal);
            throw problem;
        } finally {
            lock.get().close();
        }
    }

    private void planRemovalIfNew(List<Path> made) throws IOException {
        if (state.commandLock().isAloneInFolder()) {
            undo.add(() -> {
                for (Path entry : Folders.list(state.folder())) {
                    Folders.removeTree(entry);
                }
                Folders.removeIfEmpty(made);
            });
        }
    }

    private void requestStart(boolean cold) throws IOException {
        if (cold && state.head().alive()) {
            throw Failure.failed("--cold needs a head that is not running, and one runs in " + state.folder()
                    + ": `ducc down` stops it and cancels all work");
        }
        Path request = state.file(StateFolder.COLD_START);
        // An earlier command may have been killed before its head took the request.
        Files.deleteIfExists(request);
        if (cold) {
            Files.createFile(request);
            undo.add(() -> Files.deleteIfExists(request));
        }
    }

    /** Before the head starts, so that no process from before a restore runs beside its replacement. */
    private void discardOutdatedAgents() throws IOException {
        List<LocalAgent> outdated =
                state.agents().stream().filter(LocalAgent::outdated).toList();
        launcher.sweep(outdated);
        for (LocalAgent agent : outdated) {
            Folders.removeTree(agent.daemon().folder());
        }
    }

    private List<NodeView> start(Map<Setting, String> changes) throws IOException {
        Path file = state.file(StateFolder.SETTINGS);
        boolean existed = Files.exists(file);
        String oldText = state.settingsText();
        Settings before = state.parse(oldText);
        String newText = SettingsText.set(oldText, changes);
        Settings settings = state.parse(newText);
        if (!newText.equals(oldText)) {
            PrivateFiles.replace(file, newText);
            undo.add(existed ? () -> PrivateFiles.replace(file, oldText) : () -> Files.delete(file));
        }
        if (!state.claim().exists()) {
            state.claim().make();
            undo.add(() -> {
                if (!state.head().alive()) {
                    state.claim().release();
                }
            });
        }
        boolean headRan = state.head().alive();
        awaitHead(headRan ? null : startHead());
        if (state.headIsStandby() && state.agents().isEmpty()) {
            settings = withoutLocalNodes(newText, changes);
        }
        List<NodeView> nodes = new LocalNodes(state, launcher, cluster, undo).match(settings, headRan);
        if (headRan) {
            warnOfDeferredSettings(before, settings);
        }
        return nodes;
    }

    /** Local nodes are named n1, n2... in every folder, so only the first head's may have them. */
    private Settings withoutLocalNodes(String text, Map<Setting, String> changes) throws IOException {
        if (changes.containsKey(Setting.LOCAL_NODES) && state.parse(text).count(Setting.LOCAL_NODES) > 0) {
            throw Failure.failed(
                    "this folder's head is a standby, which has no local nodes: leave --nodes out, and join this machine with `ducc node join-token`");
        }
        String changed = SettingsText.set(text, Map.of(Setting.LOCAL_NODES, "0"));
        PrivateFiles.replace(state.file(StateFolder.SETTINGS), changed);
        return state.parse(changed);
    }

    private StartingDaemon startHead() throws IOException {
        StartingDaemon starting = launcher.head(state.head());
        undo.add(() -> Daemon.end(List.of(starting.process().toHandle())));
        return starting;
    }

    private void awaitHead(@Nullable StartingDaemon starting) {
        Daemon head = state.head();
        Set<String> told = new HashSet<>();
        boolean ready = Deadline.after(HEAD_WAIT).await(() -> {
            if (starting != null) {
                starting.failIfEnded();
            } else if (!head.alive()) {
                throw Failure.failed("the head has just stopped: run `ducc up` again, or see " + head.log());
            }
            if (state.headAnswers()) {
                return true;
            }
            state.whyHeadIsNotReady().filter(told::add).ifPresent(terminal::note);
            return false;
        });
        if (!ready) {
            throw Failure.failed("the head has not answered within " + Durations.format(HEAD_WAIT) + ": "
                    + (starting == null ? "see " + head.log() : starting.lastMessage()));
        }
    }

    private void warnOfDeferredSettings(Settings before, Settings after) {
        String keys = Arrays.stream(Setting.values())
                .filter(setting -> !AGENT_SETTINGS.contains(setting))
                .filter(setting -> !before.text(setting).equals(after.text(setting)))
                .map(Setting::key)
                .collect(joining(", "));
        if (!keys.isEmpty()) {
            terminal.warn("the head is already running, so the change of " + keys + " applies at its next start");
        }
    }

    private void warnOfProblems(List<NodeView> nodes) throws IOException {
        NodesText.warnOfNotes(nodes, terminal);
        if (LocalState.runsAsRoot()) {
            PathAccessCheck.between(state.file(StateFolder.SOCKET), launcher.jar("agent"), DaemonLauncher.java())
                    .forEach(obstacle -> terminal.warn(obstacle.toString()));
        }
    }
}
