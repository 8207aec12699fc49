package pintail.launcher.demo;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import pintail.protocol.units.Sizes;

/** Lists the files that are the demo job's items. */
final class DemoFiles {
    private static final long LARGE = 16 * Sizes.MIB;

    private DemoFiles() {}

    /**
     * Each readable file once. Links are followed, because distributions make much of a Java home from them. Large
     * files come first, so that the job does not end by waiting for one of them.
     */
    static List<Path> under(Path folder) throws IOException {
        SortedSet<Path> files = new TreeSet<>();
        Files.walkFileTree(
                folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                    @Override
                    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                        if (attributes.isRegularFile() && Files.isReadable(file)) {
                            files.add(file.toRealPath());
                        }
                        return FileVisitResult.CONTINUE;
                    }

                    @Override
                    public FileVisitResult visitFileFailed(Path file, IOException unreadableOrALoop) {
                        return FileVisitResult.CONTINUE;
                    }
                });
        return files.stream()
                .sorted(Comparator.comparing(file -> file.toFile().length() < LARGE))
                .toList();
    }
}
