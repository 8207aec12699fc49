package pintail.cli.cluster;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import pintail.cli.client.ClusterAddress;
import pintail.cli.client.NoActiveHead;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Failure;
import pintail.cli.shell.Folders;
import pintail.cli.shell.TextFiles;
import pintail.protocol.NodeName;
import pintail.protocol.Refusal;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.protocol.units.Sizes;

/** The state folder of a cluster on this machine. */
record LocalState(Path folder) {
    private static final long LEAST_FREE = 256 * Sizes.KIB;

    static LocalState of(Caller caller) {
        return new LocalState(ClusterAddress.stateFolder(caller));
    }

    /** That of {@code ducc head}, {@code ducc broker} and {@code ducc agent}. */
    static LocalState ofService(Caller caller) throws IOException {
        return caller.variable("DUCC_STATE").isEmpty() && runsAsRoot()
                ? new LocalState(Path.of(StateFolder.OF_MACHINE))
                : of(caller);
    }

    static boolean runsAsRoot() throws IOException {
        return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
    }

    boolean isOfMachine() {
        return folder.equals(Path.of(StateFolder.OF_MACHINE));
    }

    String settingsText() throws IOException {
        return Files.exists(file(StateFolder.SETTINGS)) ? TextFiles.read(file(StateFolder.SETTINGS)) : "";
    }

    Settings settings() throws IOException {
        try {
            return Settings.parse(settingsText());
        } catch (Refusal bad) {
            throw Failure.failed(file(StateFolder.SETTINGS) + ": " + bad.getMessage());
        }
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    ClusterAddress address() {
        return new ClusterAddress.Local(folder);
    }

    boolean headAnswers() {
        try {
            address().admit(Duration.ofSeconds(5));
            return true;
        } catch (IOException silent) {
            return false;
        }
    }

    /** Why the head, which runs, does not serve yet; empty if it does, or does not say. */
    Optional<String> headWaits() {
        try {
            address().admit(Duration.ofSeconds(5));
            return Optional.empty();
        } catch (IOException silent) {
            return Optional.ofNullable(silent instanceof NoActiveHead ? silent.getMessage() : null);
        }
    }

    boolean standsBy() {
        return address().knowsStandby() && head().alive();
    }

    /** Whether the cluster may have heads in other folders, which go on without this one. */
    boolean mayHaveOtherHeads() throws IOException {
        try {
            Settings settings = Settings.parse(settingsText());
            return standsBy()
                    || (!settings.text(Setting.STORE_URL).isEmpty()
                            && !settings.text(Setting.BROKER_URL).isEmpty());
        } catch (Refusal editedSinceTheStart) {
            return standsBy();
        }
    }

    Daemon head() {
        return new Daemon(
                "the head",
                folder,
                file(StateFolder.HEAD_LOCK),
                file(StateFolder.LOGS).resolve("head.log"));
    }

    Daemon broker() {
        return new Daemon(
                "the broker",
                folder,
                file(StateFolder.BROKER_LOCK),
                file(StateFolder.LOGS).resolve("broker.log"));
    }

    /** Such a head belongs to whoever started it. */
    void refuseIfHeadInForeground() {
        if (head().inForeground()) {
            throw Failure.failed("the head in " + folder + " was started by `ducc head`" + head().pidInWords()
                    + ", so `ducc up` and `ducc down` leave it alone: stop it with SIGTERM or systemctl");
        }
    }

    LocalAgent agent(NodeName name) {
        Path home = file(StateFolder.AGENTS).resolve(name.value());
        Path log = file(StateFolder.LOGS).resolve("agent-" + name + ".log");
        return new LocalAgent(name, new Daemon("agent " + name, home, home.resolve(AgentConfig.LOCK), log));
    }

    /** Every agent that has been set up here, running or not, with n2 before n10. */
    List<LocalAgent> agents() throws IOException {
        Path agents = file(StateFolder.AGENTS);
        return (Files.isReadable(agents) ? Folders.list(agents) : List.<Path>of())
                .stream()
                        .filter(home -> Files.exists(home.resolve(AgentConfig.FILE)))
                        .map(home -> home.getFileName().toString())
                        .sorted(Comparator.comparingInt(String::length))
                        .map(name -> agent(new NodeName(name)))
                        .toList();
    }

    /** Waits for any other {@code up} or {@code down}. Empty if that one removed the folder. */
    Optional<FileChannel> lock() throws IOException {
        try {
            FileChannel channel = FileChannel.open(
                    file(StateFolder.COMMAND_LOCK),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                    PrivateFiles.OWNER_ONLY);
            Object opened = lockFileKey();
            channel.lock();
            if (Files.exists(file(StateFolder.COMMAND_LOCK)) && opened.equals(lockFileKey())) {
                return Optional.of(channel);
            }
            channel.close();
            return Optional.empty();
        } catch (NoSuchFileException removed) {
            return Optional.empty();
        }
    }

    FileChannel createAndLock() throws IOException {
        while (true) {
            PrivateFiles.createFolder(folder, PrivateFiles.OPEN_FOLDER);
            Optional<FileChannel> lock = lock();
            if (lock.isPresent()) {
                return lock.get();
            }
        }
    }

    private Object lockFileKey() throws IOException {
        return Files.readAttributes(file(StateFolder.COMMAND_LOCK), BasicFileAttributes.class)
                .fileKey();
    }

    boolean holdsOnlyTheLock() throws IOException {
        return Folders.list(folder).equals(List.of(file(StateFolder.COMMAND_LOCK)));
    }

    boolean isClaimed() {
        return Files.exists(file(StateFolder.HOST));
    }

    /** Another host's locks and pids mean nothing here. */
    void refuseIfForeign() throws IOException {
        String holder = isClaimed() ? Files.readString(file(StateFolder.HOST)).strip() : "";
        if (!holder.isEmpty() && !holder.equals(Caller.hostName())) {
            throw Failure.failed("the state folder " + folder + " is held by the host " + holder
                    + ": run this command there, or remove " + file(StateFolder.HOST)
                    + " if that host is gone for good");
        }
    }

    /** A daemon could not even log why it does not start. */
    void refuseIfFull() throws IOException {
        if (Files.getFileStore(folder).getUsableSpace() < LEAST_FREE) {
            throw Failure.failed("the disk that holds " + folder + " is full: free space there first");
        }
    }

    void claim() throws IOException {
        Files.writeString(file(StateFolder.HOST), Caller.hostName() + "\n");
    }

    void release() throws IOException {
        Files.deleteIfExists(file(StateFolder.PORTS));
        Files.deleteIfExists(file(StateFolder.STANDBY));
        Files.deleteIfExists(file(StateFolder.HOST));
    }
}
