package pintail.jobdriver.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import pintail.jobdriver.journal.LogFolder;
import pintail.jobdriver.uima.DriverLogs;
import pintail.protocol.files.LogNotes;
import pintail.protocol.files.LogPage;

/** Reads what is new in a folder's logs. */
final class LogPager {
    /** 2M in base64. */
    private static final int PAGE_BYTES = 3 << 19;

    private LogPager() {}

    static LogPage page(LogFolder folder, Map<String, Long> offsets) throws IOException {
        List<LogPage.Chunk> chunks = new ArrayList<>();
        int room = PAGE_BYTES;
        for (Path log : logsIn(folder)) {
            String name = String.valueOf(log.getFileName());
            long offset = Math.max(0, offsets.getOrDefault(name, 0L));
            try (FileChannel file = FileChannel.open(log, StandardOpenOption.READ, NOFOLLOW_LINKS)) {
                long unread = Math.max(0, file.size() - offset);
                byte[] bytes = Channels.newInputStream(file.position(offset)).readNBytes((int) Math.min(room, unread));
                if (bytes.length > 0) {
                    chunks.add(
                            new LogPage.Chunk(name, Base64.getEncoder().encodeToString(bytes), offset + bytes.length));
                }
                if (unread > room) {
                    return new LogPage(chunks, true);
                }
                room -= bytes.length;
            }
        }
        return new LogPage(chunks, false);
    }

    private static List<Path> logsIn(LogFolder folder) throws IOException {
        try (Stream<Path> files = Files.list(folder.path())) {
            return files.filter(file -> file.toString().endsWith(".log")
                            && !file.endsWith(LogNotes.FILE)
                            && !file.endsWith(DriverLogs.TRACE)
                            && !file.endsWith(DriverLogs.ERRORS)
                            && Files.isRegularFile(file, NOFOLLOW_LINKS))
                    .sorted()
                    .toList();
        }
    }
}
