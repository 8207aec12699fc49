package pintail.agent.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;

/** Lists the machine's GPUs with NVIDIA's tool. */
final class NvidiaSmi {
    /** A driver that has to wake many devices is slow to answer. */
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private static final Pattern LINE = Pattern.compile("\\s*(\\d{1,6})\\s*(?:,\\s*(\\S*).*)?");

    /** The index counts in the order of the PCI bus. */
    record Device(String index, String uuid) {
        /** CUDA also takes the start of a UUID. */
        boolean isNamed(String entry) {
            return entry.equals(index) || (entry.startsWith("GPU-") && uuid.startsWith(entry));
        }
    }

    private NvidiaSmi() {}

    /** Empty if the tool is not installed. */
    static Optional<List<Device>> devices() throws IOException, InterruptedException {
        if (Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":", -1))
                .noneMatch(folder -> Files.isExecutable(Path.of(folder, "nvidia-smi")))) {
            return Optional.empty();
        }
        Process query = new ProcessBuilder("nvidia-smi", "--query-gpu=index,uuid", "--format=csv,noheader")
                .redirectErrorStream(true)
                .start();
        try {
            if (!query.waitFor(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)) {
                throw new IOException("nvidia-smi has not answered within " + Durations.format(TIMEOUT));
            }
            List<String> lines = query.inputReader(UTF_8).lines().toList();
            if (query.exitValue() != 0) {
                throw new IOException("nvidia-smi exited with " + query.exitValue()
                        + lines.stream()
                                .filter(line -> !line.isBlank())
                                .findFirst()
                                .map(line -> " (" + Texts.abridged(Texts.oneLine(line), 200) + ")")
                                .orElse(""));
            }
            return Optional.of(lines.stream()
                    .map(LINE::matcher)
                    .filter(Matcher::matches)
                    .map(line -> new Device(line.group(1), requireNonNullElse(line.group(2), "")))
                    .toList());
        } finally {
            query.destroyForcibly();
        }
    }
}
