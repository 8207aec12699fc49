package pintail.agent.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.Resources;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.units.Durations;

/** Finds the machine's GPUs and deals them out to its nodes, as entries for CUDA_VISIBLE_DEVICES. */
final class Gpus {
    private static final Logger LOG = LoggerFactory.getLogger(Gpus.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Pattern INDEX = Pattern.compile("\\d{1,6}");

    private Gpus() {}

    /** {@code visible} is the agent's own CUDA_VISIBLE_DEVICES. */
    static List<String> ofNode(AgentConfig config, @Nullable String visible, Supplier<List<String>> installed) {
        Long configured = config.capacity().get(Resources.GPUS);
        if (configured != null) {
            return onTrust(visible == null ? List.of() : entries(visible), config.nodeIndex() * configured, configured);
        }
        List<String> present = installed.get();
        // CUDA reads the list up to the first entry that names no device.
        List<String> usable = visible == null || present.isEmpty()
                ? present
                : entries(visible).stream()
                        .takeWhile(entry ->
                                present.contains(entry) || entry.startsWith("GPU-") || entry.startsWith("MIG-"))
                        .toList();
        return IntStream.range(0, usable.size())
                .filter(place -> place % config.nodesOnMachine() == config.nodeIndex())
                .mapToObj(usable::get)
                .toList();
    }

    /** The visible devices come first, then numbers above theirs. */
    private static List<String> onTrust(List<String> visible, long skip, long count) {
        int next = visible.stream()
                        .filter(INDEX.asMatchPredicate())
                        .mapToInt(Integer::parseInt)
                        .max()
                        .orElse(-1)
                + 1;
        return LongStream.range(skip, skip + count)
                .mapToObj(place -> place < visible.size()
                        ? visible.get((int) place)
                        : Long.toString(next + place - visible.size()))
                .toList();
    }

    private static List<String> entries(String visible) {
        return Stream.of(visible.split(",", -1))
                .map(String::strip)
                .takeWhile(entry -> !entry.isEmpty() && !entry.startsWith("-"))
                .distinct()
                .toList();
    }

    static List<String> installed() {
        Process query;
        try {
            query = new ProcessBuilder("nvidia-smi", "--query-gpu=index", "--format=csv,noheader")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException notInstalled) {
            return List.of();
        }
        Process ended = query.onExit()
                .completeOnTimeout(query, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        if (ended.isAlive() || ended.exitValue() != 0) {
            LOG.warn("nvidia-smi failed or took over {}, so this node offers no GPUs", Durations.format(PATIENCE));
            query.destroyForcibly();
            return List.of();
        }
        return query.inputReader(UTF_8)
                .lines()
                .map(String::strip)
                .filter(INDEX.asMatchPredicate())
                .toList();
    }
}
