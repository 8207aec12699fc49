package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A real file system that is small enough to fill. Closing it unmounts it. */
public record SmallDisk(Path folder) implements AutoCloseable {
    public static SmallDisk at(Path folder) throws IOException {
        Needs.root();
        Files.createDirectories(folder);
        Needs.that(
                run("mount", "-t", "tmpfs", "-o", "size=48m,mode=755", "tmpfs", folder.toString()),
                "needs the right to mount a tmpfs");
        return new SmallDisk(folder);
    }

    private static boolean run(String... command) throws IOException {
        return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
    }

    public void fill() throws IOException {
        assertThatThrownBy(() -> {
                    try (OutputStream filler = Files.newOutputStream(
                            folder.resolve("filler"), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                        Files.copy(Path.of("/dev/zero"), filler);
                    }
                })
                .hasMessageContaining("No space left");
    }

    public void free() throws IOException {
        Files.deleteIfExists(folder.resolve("filler"));
    }

    /** Lazily, so that a failed test leaves no mount although its daemons still run. */
    @Override
    public void close() throws IOException {
        assertThat(run("umount", "--lazy", folder.toString())).isTrue();
    }
}
