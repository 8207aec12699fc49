package pintail.jobdriver.journal;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pintail.logfolder.LogPermissions;
import pintail.protocol.files.IoFailures;

/**
 * Gives a retry the segments and the spool of the job that it retries as hard links, which take no space and outlive
 * that job's folder. A linked segment's name has its order, its job and its sealed length, so no damaged record
 * elsewhere can cost its results.
 */
final class LinkedFiles {
    private static final Pattern SEGMENT = Pattern.compile(
            "earlier\\.(\\d{1,9})\\.(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\\.(\\d{1,18})\\.journal");

    private LinkedFiles() {}

    /** Oldest first. */
    static List<Segment> segmentsIn(LogFolder folder) throws IOException {
        try (Stream<Path> files = Files.list(folder.path())) {
            return files.map(file -> SEGMENT.matcher(String.valueOf(file.getFileName())))
                    .filter(Matcher::matches)
                    .sorted(Comparator.comparingInt(name -> Integer.parseInt(name.group(1))))
                    .map(name -> new Segment(
                            folder.path().resolve(name.group()),
                            UUID.fromString(name.group(2)),
                            0,
                            Long.valueOf(name.group(3))))
                    .toList();
        }
    }

    /** Returns the segments' new paths. The caller must sync the folder. */
    static List<Path> linkSegments(JournalReader earlier, LogFolder folder) throws IOException {
        List<Path> links = new ArrayList<>();
        for (Segment segment : earlier.segments()) {
            String name = "earlier." + (links.size() + 1) + "." + segment.job() + "." + earlier.lengthOf(segment);
            Path link = folder.path().resolve(name + Segment.SUFFIX);
            link(segment.file(), link);
            links.add(link);
            try {
                link(segment.index(), Segment.indexOf(link));
            } catch (IOException readersWillScan) {
                // An index is only an aid, and a small segment has none.
            }
        }
        return links;
    }

    /** Copies the file if it cannot be linked, or if its mode, which links share, is not this folder's. */
    static void link(Path file, Path link) throws IOException {
        FileAttribute<?> mode = LogPermissions.forFileIn(link.resolveSibling("."));
        try (FileChannel content = FileChannel.open(file)) {
            // Its last records may be ones that their writer never synced.
            content.force(false);
            if (!Files.getPosixFilePermissions(file).equals(mode.value()) || !tryLink(file, link)) {
                copy(content, link, mode);
            }
        }
    }

    private static boolean tryLink(Path file, Path link) {
        try {
            Files.createLink(link, file.toRealPath());
            return true;
        } catch (IOException onAnotherFileSystem) {
            return false;
        }
    }

    private static void copy(FileChannel content, Path copy, FileAttribute<?> mode) throws IOException {
        Path draft = Files.createTempFile(copy.resolveSibling("."), ".", ".tmp", mode);
        try (FileChannel out = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            Channels.newInputStream(content).transferTo(Channels.newOutputStream(out));
            out.force(false);
            Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new IOException("cannot write " + copy + ": " + IoFailures.reason(failure), failure);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
