package pintail.head.restore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;
import pintail.head.SigningKey;
import pintail.orchestrator.backup.BackupFile;
import pintail.orchestrator.backup.ColdStart;
import pintail.orchestrator.backup.PostgresRestore;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.database.Postgres;
import pintail.orchestrator.text.Utf8File;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.state.BackupManifest;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.servicesmanager.StoredServices;
import pintail.transport.local.DaemonLock;
import pintail.transport.local.DurableFiles;

/** Puts a backup into a state folder. All is built aside first, so that a failure leaves the folder as it was. */
final class Restoration implements AutoCloseable {
    private static final String STAGE = "restoring";
    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private final Path state;
    private final List<Closeable> locks = new ArrayList<>();

    /**
     * {@code replaced} is the folder that holds what was there before, if anything was; the schema holds its tables.
     */
    record Result(
            UUID cluster,
            Instant taken,
            ColdStart.Restored work,
            @Nullable String replaced,
            @Nullable String replacedSchema,
            List<String> settingsDropped) {}

    Restoration(Path state) {
        this.state = state;
    }

    Result restore(BackupFile backup, boolean force, boolean trial, InstantSource clock)
            throws IOException, InterruptedException {
        Settings own = Settings.parse(Utf8File.orEmpty(state.resolve(StateFolder.SETTINGS)));
        RestoredSettings kept =
                RestoredSettings.of(new String(backup.file(StateFolder.SETTINGS).orElse(new byte[0]), UTF_8), own);
        lockOutDaemons();
        if (!force && secrets().stream().anyMatch(Restoration::isOfStore)) {
            throw Refusal.conflict(state + " already has a store: --force replaces it, and keeps the old one aside");
        }
        Path stage = state.resolve(STAGE);
        FileSystemUtils.deleteRecursively(stage);
        try (PostgresRestore postgres = Postgres.of(own, state.resolve(StateFolder.PRIVATE))
                .map(PostgresRestore::new)
                .orElse(null)) {
            if (postgres != null) {
                postgres.requireVacant(force);
            }
            Path secrets = stageSecrets(Files.createDirectory(stage, OWNER_ONLY));
            SigningKey key = new SigningKey(secrets);
            ColdStart.Restored work;
            try (Database database =
                    postgres == null ? backup.loadInto(secrets) : postgres.stage(backup, key.fingerprint())) {
                ColdStart coldStart = new ColdStart(database, Settings.parse(kept.text()), clock);
                if (trial) {
                    coldStart.endAllForTrial();
                    new StoredServices(database).stopAll("this is a trial of a backup");
                }
                new StoredServices(database).holdAll();
                work = coldStart.reincarnate(backup.manifest().taken());
            }
            for (String name : BackupManifest.FILES) {
                Optional<byte[]> content = name.equals(StateFolder.SETTINGS)
                        ? Optional.of(kept.text().getBytes(UTF_8))
                        : backup.file(name);
                if (content.isPresent()) {
                    DurableFiles.replace(stage.resolve(name), content.get());
                }
            }
            Instant now = clock.instant();
            String schema = postgres == null ? null : postgres.swapIn(now).orElse(null);
            for (Path agent : agents()) {
                DurableFiles.replace(agent.resolve(StateFolder.OUTDATED), new byte[0]);
            }
            return new Result(
                    backup.manifest().cluster(),
                    backup.manifest().taken(),
                    work,
                    swapIn(stage, now),
                    schema,
                    kept.dropped());
        } finally {
            FileSystemUtils.deleteRecursively(stage);
        }
    }

    private List<Path> secrets() throws IOException {
        Path folder = state.resolve(StateFolder.PRIVATE);
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static boolean isOfStore(Path secret) {
        return String.valueOf(secret.getFileName()).startsWith("pintail.");
    }

    /** Certificates and the database's password stay. The signing key does not, so that all old tokens are void. */
    private Path stageSecrets(Path stage) throws IOException {
        Path staged = Files.createDirectory(stage.resolve(StateFolder.PRIVATE), OWNER_ONLY);
        for (Path secret : secrets()) {
            if (!isOfStore(secret) && !secret.endsWith(StateFolder.SIGNING_KEY)) {
                DurableFiles.replace(staged.resolve(secret.getFileName()), Files.readAllBytes(secret));
            }
        }
        return staged;
    }

    private void lockOutDaemons() throws IOException, InterruptedException {
        if (!Files.exists(state)) {
            Files.setPosixFilePermissions(Files.createDirectories(state), PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        FileChannel commands = FileChannel.open(
                state.resolve(StateFolder.COMMAND_LOCK),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        locks.add(commands);
        commands.lock();
        Path host = state.resolve(StateFolder.HOST);
        String holder = Files.exists(host) ? Files.readString(host).strip() : "";
        if (!holder.isEmpty()
                && !holder.equals(
                        Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0))) {
            throw Refusal.conflict(state + " is held by the host " + holder + ": restore there, or remove " + host
                    + " if that host is gone for good");
        }
        lock(state.resolve(StateFolder.HEAD_LOCK), "a head");
        for (Path agent : agents()) {
            lock(agent.resolve(AgentConfig.LOCK), "agent " + agent.getFileName());
        }
    }

    private void lock(Path file, String daemon) throws IOException, InterruptedException {
        DaemonLock lock = DaemonLock.take(file)
                .orElseThrow(() ->
                        Refusal.conflict(daemon + " is running in " + state + ": stop it with `ducc down` first"));
        locks.add(lock::close);
    }

    private List<Path> agents() throws IOException {
        Path agents = state.resolve(StateFolder.AGENTS);
        try (Stream<Path> folders = Files.isDirectory(agents) ? Files.list(agents) : Stream.empty()) {
            return folders.filter(folder -> Files.exists(folder.resolve(AgentConfig.FILE)))
                    .sorted()
                    .toList();
        }
    }

    private @Nullable String swapIn(Path stage, Instant now) throws IOException {
        Path aside = state.resolve("before-restore-"
                + DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss.SSS'Z'")
                        .withZone(ZoneOffset.UTC)
                        .format(now));
        List<String> names = Stream.concat(
                        BackupManifest.FILES.stream(), Stream.of(StateFolder.PORTS, StateFolder.PRIVATE))
                .toList();
        boolean replaces = names.stream().map(state::resolve).anyMatch(Files::exists);
        if (replaces) {
            Files.createDirectory(aside, OWNER_ONLY);
        }
        for (String name : names) {
            if (Files.exists(state.resolve(name))) {
                Files.move(state.resolve(name), aside.resolve(name));
            }
            if (Files.exists(stage.resolve(name))) {
                Files.move(stage.resolve(name), state.resolve(name));
            }
        }
        Files.deleteIfExists(state.resolve(StateFolder.COLD_START));
        Files.deleteIfExists(state.resolve(StateFolder.SHUT_DOWN));
        DurableFiles.syncFolder(state);
        return replaces ? aside.toString() : null;
    }

    @Override
    public void close() throws IOException {
        for (Closeable lock : locks) {
            lock.close();
        }
    }
}
