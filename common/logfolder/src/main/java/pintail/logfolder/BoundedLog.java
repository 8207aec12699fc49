package pintail.logfolder;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Objects;
import java.util.Set;

/**
 * A log that never grows past a limit. When it is full, one rename replaces it with its start, a {@link LogGap}'s marker
 * and its end, so the file is whole at every moment. Nothing is buffered. Threads may share one instance, but a file
 * must have only one.
 */
public final class BoundedLog extends OutputStream {
    private static final long MIN_LIMIT = 4L * LogGap.MIN_START;

    private final Path file;
    private final FileAttribute<?> mode;
    private final long limit;

    /** A stream, since an interrupt of one writer would close a channel for all. */
    private FileOutputStream out;

    private long size;
    private boolean closed;

    private BoundedLog(Path file, int umask, long limit) throws IOException {
        this.file = file;
        this.mode = LogPermissions.masked(0666, umask);
        this.limit = limit;
        this.out = append(file, mode);
        this.size = Files.size(file);
    }

    /** Appends to the file, which is created with the mode {@code 0666 & ~umask}. A limit of 0 is none. */
    public static BoundedLog open(Path file, int umask, long maxBytes) throws IOException {
        return new BoundedLog(file, umask, maxBytes == 0 ? Long.MAX_VALUE : Math.max(MIN_LIMIT, maxBytes));
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (closed) {
            throw new IOException(file + " is closed");
        }
        int written = 0;
        while (written < length) {
            if (size >= limit) {
                makeRoom();
            }
            int count = (int) Math.min(length - written, limit - size);
            size += count;
            out.write(bytes, offset + written, count);
            written += count;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        out.close();
    }

    private static FileOutputStream append(Path file, FileAttribute<?> mode) throws IOException {
        try {
            Files.createFile(file, mode);
        } catch (FileAlreadyExistsException expected) {
            // An existing log keeps its mode.
        }
        return new FileOutputStream(file.toFile(), true);
    }

    /** Goes by the file that has the name now, since its owner may have removed or truncated the log. */
    private void makeRoom() throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            if (Files.exists(file) && Files.size(file) >= limit) {
                dropMiddle();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        FileOutputStream previous = out;
        out = append(file, mode);
        size = Math.min(limit, Files.size(file));
        previous.close();
    }

    private void dropMiddle() throws IOException {
        long start = Long.highestOneBit(limit / 4);
        long kept = limit / 4;
        Path draft = file.resolveSibling(file.getFileName() + ".part");
        try (FileChannel log = FileChannel.open(file, READ, WRITE)) {
            long length = log.size();
            long output = length + LogGap.find(log).map(LogGap::shift).orElse(0L);
            try {
                Files.deleteIfExists(draft);
                try (FileChannel shorter = FileChannel.open(draft, Set.of(CREATE_NEW, WRITE), mode)) {
                    copy(log, 0, start, shorter);
                    shorter.write(ByteBuffer.wrap(new LogGap(start, output - start - kept).marker()));
                    copy(log, length - kept, length, shorter);
                }
                Files.move(draft, file, ATOMIC_MOVE);
            } catch (ClosedByInterruptException interrupt) {
                Files.deleteIfExists(draft);
                throw interrupt;
            } catch (IOException noRoomForCopy) {
                // Truncating needs no room, and what is written next becomes the end.
                log.truncate(start).write(ByteBuffer.wrap(new LogGap(start, output - start).marker()), start);
                draft.toFile().delete();
            }
        }
    }

    private static void copy(FileChannel source, long from, long to, FileChannel target) throws IOException {
        long position = from;
        while (position < to) {
            long count = source.transferTo(position, to - position, target);
            if (count == 0) {
                throw new EOFException("the log was truncated");
            }
            position += count;
        }
    }
}
