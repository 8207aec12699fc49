package pintail.agent.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import pintail.agent.launch.Privileges;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.transport.process.ProcessId;
import tools.jackson.core.JacksonException;

/**
 * One runner's record and its three FIFOs, in a folder for the agent's user alone. The runner holds each FIFO open in
 * both directions, so it does not notice when one agent gives way to the next.
 */
record RunnerFiles(Path prefix) {
    private static final String RECORD = ".json";

    /** {@code key} stands for all that the runner was started with. */
    record Entry(UserName user, String key, ProcessId process) {}

    static RunnerFiles create(Path folder) throws IOException, InterruptedException {
        RunnerFiles files = new RunnerFiles(folder.resolve(UUID.randomUUID().toString()));
        List<String> mkfifo = List.of(
                "mkfifo",
                "-m",
                "600",
                files.orders().toString(),
                files.answers().toString(),
                files.reports().toString());
        if (Privileges.detached(mkfifo).start().waitFor() != 0) {
            files.delete();
            throw new IOException("no FIFO can be made in " + folder);
        }
        return files;
    }

    static List<RunnerFiles> allIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName()).replaceFirst("\\..*", ""))
                    .distinct()
                    .map(name -> new RunnerFiles(folder.resolve(name)))
                    .toList();
        }
    }

    Path orders() {
        return Path.of(prefix + ".orders");
    }

    Path answers() {
        return Path.of(prefix + ".answers");
    }

    Path reports() {
        return Path.of(prefix + ".reports");
    }

    /** It needs no sync, since no runner outlives its machine. */
    void save(Entry entry) throws IOException {
        Files.writeString(Path.of(prefix + RECORD), Json.write(entry));
    }

    Optional<Entry> load() throws IOException {
        try {
            return Optional.ofNullable(
                    Json.MAPPER.readValue(Files.readAllBytes(Path.of(prefix + RECORD)), Entry.class));
        } catch (NoSuchFileException | JacksonException neverFinished) {
            return Optional.empty();
        }
    }

    void delete() {
        for (Path file : List.of(Path.of(prefix + RECORD), orders(), answers(), reports())) {
            var unused = file.toFile().delete();
        }
    }
}
