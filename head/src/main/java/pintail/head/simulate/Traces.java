package pintail.head.simulate;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.text.Utf8File;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.options.OptionGroup;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads traces: DUCC's folders or archives of properties files, and files of JSON lines. */
final class Traces {
    private static final int MAX_FILE_BYTES = 64 << 20;
    private static final int MAX_ITEMS = 100_000_000;
    private static final Set<WorkOption> SIMULATED = OptionGroup.SIMULATED.options();
    private static final List<String> OWN_KEYS = List.of("at", "user", "items", "item_time", "item_times");

    private Traces() {}

    /** The jobs in the order of their submission. */
    static List<TracedJob> read(Path trace) throws IOException {
        List<TracedJob> jobs = Files.isDirectory(trace)
                ? fromFolder(trace)
                : trace.toString().matches(".*\\.(tar\\.gz|tgz)") ? fromArchive(trace) : fromJsonLines(trace);
        if (jobs.isEmpty()) {
            throw Refusal.invalid(trace + " has no jobs");
        }
        return jobs.stream()
                .sorted(Comparator.comparingLong(TracedJob::submittedMillis))
                .toList();
    }

    private static List<TracedJob> fromFolder(Path folder) throws IOException {
        List<TracedJob> jobs = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(each -> isJobFile(each.toString()))
                    .sorted()
                    .toList()) {
                jobs.add(fromProperties(file.toString(), textOf(file)));
            }
        }
        return jobs;
    }

    private static List<TracedJob> fromArchive(Path archive) throws IOException {
        List<TracedJob> jobs = new ArrayList<>();
        try (InputStream packed = Files.newInputStream(archive);
                TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(packed))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (entry.isFile() && isJobFile(entry.getName())) {
                    jobs.add(fromProperties(entry.getName(), textOf(entry.getName(), tar)));
                }
            }
        }
        jobs.sort(Comparator.comparing(TracedJob::origin));
        return jobs;
    }

    private static boolean isJobFile(String path) {
        return !path.substring(path.lastIndexOf('/') + 1).startsWith(".") && path.endsWith(".job");
    }

    static String textOf(Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            return textOf(file.toString(), content);
        }
    }

    private static String textOf(String name, InputStream content) throws IOException {
        byte[] bytes = content.readNBytes(MAX_FILE_BYTES + 1);
        if (bytes.length > MAX_FILE_BYTES) {
            throw Refusal.invalid(name + " is over " + Sizes.format(MAX_FILE_BYTES));
        }
        return Utf8File.of(name, bytes);
    }

    /** DUCC counted no CPUs, so a process gets one for each of its threads. */
    private static TracedJob fromProperties(String origin, String text) throws IOException {
        Properties job = new Properties();
        try {
            job.load(new StringReader(text.replaceAll("\\h", " ")));
        } catch (IllegalArgumentException malformed) {
            throw Refusal.invalid(origin + ": " + malformed.getMessage());
        }
        Function<String, String> value =
                key -> required(key, job.getProperty(key)).strip();
        return TracedJob.withOrigin(origin, () -> {
            Map<WorkOption, String> options = new TreeMap<>(Map.of(
                    WorkOption.MEMORY, Sizes.parse(value.apply("memory"), Sizes.GIB) + "B",
                    WorkOption.PIPELINES, value.apply("threads"),
                    WorkOption.CPUS, value.apply("threads")));
            Map.of("machines", WorkOption.PROCESSES, "class", WorkOption.CLASS).forEach((key, option) -> {
                if (job.containsKey(key)) {
                    options.put(option, value.apply(key));
                }
            });
            return new TracedJob(
                    origin,
                    new UserName(value.apply("user")),
                    millis("tod", value.apply("tod")),
                    options,
                    Arrays.stream(value.apply("elapsed").split("\\s+"))
                            .map(item -> millis("elapsed", item))
                            .toList());
        });
    }

    private static long millis(String key, String text) {
        if (!text.matches("\\d{1,13}")) {
            throw Refusal.invalid("%s: '%.40s' is not a number of milliseconds".formatted(key, text));
        }
        return Long.parseLong(text);
    }

    private static List<TracedJob> fromJsonLines(Path file) throws IOException {
        List<String> lines = textOf(file).lines().map(String::strip).toList();
        List<TracedJob> jobs = new ArrayList<>();
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            String origin = file + " line " + (index + 1);
            if (!line.isEmpty() && !line.startsWith("#")) {
                jobs.add(TracedJob.withOrigin(origin, () -> fromJson(origin, line)));
            }
        }
        return jobs;
    }

    private static TracedJob fromJson(String origin, String line) {
        JsonNode job = objectIn(line);
        Map<WorkOption, String> options = new TreeMap<>();
        for (String key : job.propertyNames()) {
            if (!OWN_KEYS.contains(key)) {
                options.put(optionNamed(key), scalar(key, job.get(key)));
            }
        }
        long at = job.has("at") ? duration("at", job.get("at")) : 0;
        return new TracedJob(origin, new UserName(scalar("user", job.get("user"))), at, options, itemsOf(job));
    }

    /** Without its nulls, which an exported table has for what was not given. */
    private static JsonNode objectIn(String line) {
        String cause = "";
        try {
            if (Json.MAPPER
                            .reader()
                            .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                            .readTree(line)
                    instanceof ObjectNode job) {
                return job.removeNulls();
            }
        } catch (JacksonException malformed) {
            cause = " (" + malformed.getOriginalMessage().split(": | \\(start marker", 2)[0] + ")";
        }
        throw Refusal.invalid("this is not one JSON object" + cause + "; a trace is JSON lines, a .tar.gz or a folder");
    }

    private static WorkOption optionNamed(String key) {
        return SIMULATED.stream()
                .filter(option -> option.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid("unknown key '" + key + "'; a job takes "
                        + Stream.concat(OWN_KEYS.stream(), SIMULATED.stream().map(WorkOption::key))
                                .collect(joining(", "))));
    }

    private static List<Long> itemsOf(JsonNode job) {
        JsonNode each = job.get("item_times");
        if (each == null) {
            String items = scalar("items", job.get("items"));
            int count = TracedJob.withOrigin("items", () -> Counts.parse(items, 1, MAX_ITEMS));
            return Collections.nCopies(count, duration("item_time", job.get("item_time")));
        }
        if (!each.isArray() || each.isEmpty() || job.has("items") || job.has("item_time")) {
            throw Refusal.invalid("give either item_times, an array of durations, or items and item_time");
        }
        return each.valueStream().map(time -> duration("item_times", time)).toList();
    }

    private static long duration(String key, @Nullable JsonNode value) {
        String text = scalar(key, value);
        return TracedJob.withOrigin(key, () -> Durations.parse(text).toMillis());
    }

    private static String scalar(String key, @Nullable JsonNode value) {
        if (value != null && !value.isString() && !value.isNumber()) {
            throw Refusal.invalid(key + " must be text or a number");
        }
        if (value != null && value.isFloatingPointNumber() && value.canConvertToLong()) {
            return Long.toString(value.longValue());
        }
        return required(key, value == null ? null : value.asString());
    }

    private static String required(String key, @Nullable String value) {
        if (value == null) {
            throw Refusal.invalid(key + " is missing");
        }
        return value;
    }
}
