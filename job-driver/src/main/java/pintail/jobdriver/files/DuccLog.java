package pintail.jobdriver.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import pintail.jobdriver.journal.LogFolder;
import pintail.logfolder.FolderProofs;
import pintail.logfolder.LogFolderClaim;
import pintail.logfolder.LogPermissions;
import pintail.protocol.files.IoFailures;
import pintail.protocol.files.LogNotes;
import pintail.protocol.files.SavedEnvironment;
import pintail.protocol.text.Texts;
import pintail.protocol.work.FolderProof;
import pintail.protocol.work.WorkFolder;

/** Appends to works' {@code ducc.log} the lines that it lacks, so that a batch can be repeated or overtaken. */
final class DuccLog {
    /** The user's reads wait behind a batch. */
    private static final Duration MAX_BATCH_TIME = Duration.ofMillis(250);

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "yyyy-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final String BEFORE_DETAIL = ": ";

    private DuccLog() {}

    static LogNotes.Written write(List<LogNotes> batch) {
        long began = System.nanoTime();
        List<LogNotes.Outcome> outcomes = new ArrayList<>();
        for (LogNotes notes : batch) {
            try {
                outcomes.add(new LogNotes.Outcome(write(notes).toString(), null, notes.environment() != null));
            } catch (IOException failure) {
                outcomes.add(new LogNotes.Outcome(null, IoFailures.reason(failure), false));
            }
            if (System.nanoTime() - began > MAX_BATCH_TIME.toNanos()) {
                break;
            }
        }
        return new LogNotes.Written(outcomes);
    }

    private static Path write(LogNotes notes) throws IOException {
        LogNotes.Place place = notes.place();
        Path folder = place.toClaim()
                ? claim(notes.work(), place)
                : LogFolder.open(new WorkFolder(place.folder(), notes.work())).path();
        SavedEnvironment environment = notes.environment();
        if (environment != null) {
            EnvironmentFile.write(folder, environment);
        }
        Path path = folder.resolve(LogNotes.FILE);
        if (Files.exists(path, NOFOLLOW_LINKS) && !Files.isRegularFile(path, NOFOLLOW_LINKS)) {
            throw new IOException(path + " is not a regular file");
        }
        try (FileChannel file = FileChannel.open(
                path, Set.of(CREATE, READ, WRITE, NOFOLLOW_LINKS), LogPermissions.masked(0666, place.logUmask()))) {
            // A node that the head has given up on may still be writing the same lines.
            if (file.tryLock() == null) {
                throw new IOException(path + " is locked by another process");
            }
            append(file, notes.lines());
        }
        return folder;
    }

    /** For work that has had no process. The checks are those that enter.sh makes before its claim. */
    private static Path claim(UUID work, LogNotes.Place place) throws IOException {
        Path first = Path.of(place.folder());
        Path parent = requireNonNull(first.getParent());
        // The work may have failed for want of this very folder.
        if (first.startsWith(place.workingFolder()) && !Files.isDirectory(Path.of(place.workingFolder()))) {
            throw new NoSuchFileException(place.workingFolder());
        }
        FolderProof.Folder seen = place.proof().logs();
        if (seen != null && !FolderProofs.matches(seen, place.proof().takenMillis())) {
            throw new IOException(FolderProof.mismatch("log folder", seen));
        }
        if (!Files.isDirectory(parent)) {
            Files.createDirectories(parent, LogPermissions.masked(0777, place.umask()));
        }
        return LogFolderClaim.claim(first, work, place.logUmask());
    }

    private static void append(FileChannel file, List<LogNotes.Line> lines) throws IOException {
        Map<String, String> missing = new LinkedHashMap<>();
        for (LogNotes.Line line : lines) {
            String key = TIME.format(line.at()) + " " + line.subject();
            missing.put(key, key + BEFORE_DETAIL + Texts.oneLine(line.detail()) + "\n");
        }
        long size = file.size();
        ByteBuffer last = ByteBuffer.allocate(1);
        boolean torn = size > 0 && file.read(last, size - 1) == 1 && last.get(0) != '\n';
        BufferedReader text = new BufferedReader(new InputStreamReader(Channels.newInputStream(file), UTF_8));
        for (String line = text.readLine(), next; line != null; line = next) {
            next = text.readLine();
            if (next != null || !torn) {
                missing.remove(line.split(BEFORE_DETAIL, 2)[0]);
            }
        }
        if (missing.isEmpty()) {
            return;
        }
        try {
            Channels.newOutputStream(file.position(size))
                    .write(((torn ? "\n" : "") + String.join("", missing.values())).getBytes(UTF_8));
        } catch (IOException full) {
            file.truncate(size);
            throw full;
        }
    }
}
