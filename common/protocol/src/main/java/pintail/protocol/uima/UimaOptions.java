package pintail.protocol.uima;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import pintail.protocol.HostPort;
import pintail.protocol.options.WorkOption;
import pintail.protocol.text.QuotedList;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;

/** Reads a UIMA job from its options, as the head does for a submission and a command for {@code all_in_one}. */
public final class UimaOptions {

    public static final String BUILT_IN_HANDLER = "org.apache.uima.ducc.ErrorHandler";
    private static final String MAX_ERRORS = "max_job_errors";
    private static final String TIMEOUT_RETRIES = "max_timeout_retrys_per_workitem";

    /** The optimising compiler would take the cores from the first job process, which starts at the same moment. */
    private static final List<String> READER_DEFAULTS = List.of("-Xmx300M", "-XX:TieredStopAtLevel=1");

    private final Function<WorkOption, Optional<String>> texts;

    private UimaOptions(Function<WorkOption, Optional<String>> texts) {
        this.texts = texts;
    }

    public static UimaJob read(Function<WorkOption, Optional<String>> texts) {
        return new UimaOptions(texts).job();
    }

    private UimaJob job() {
        SortedMap<UimaJob.Slot, UimaJob.Component> components = components();
        Optional<HostPort> driverDebug = parsed(WorkOption.DRIVER_DEBUG, HostPort::parse);
        Optional<HostPort> processDebug = parsed(WorkOption.PROCESS_DEBUG, HostPort::parse);
        if (driverDebug.isPresent() && driverDebug.equals(processDebug)) {
            throw Refusal.invalid("driver_debug and process_debug must name different ports");
        }
        Duration firstContact = value(
                WorkOption.PROCESS_GET_META_TIME_MAX,
                text -> Durations.parse(text.matches("[0-9.]+") ? text + "m" : text));
        return new UimaJob(
                jvm(WorkOption.DRIVER_JVM_ARGS, driverDebug).after(READER_DEFAULTS),
                jvm(WorkOption.PROCESS_JVM_ARGS, processDebug),
                components,
                errors(),
                processDebug.isPresent() || firstContact.isZero() ? null : firstContact);
    }

    private SortedMap<UimaJob.Slot, UimaJob.Component> components() {
        SortedMap<UimaJob.Slot, UimaJob.Component> components = new TreeMap<>();
        for (UimaJob.Slot slot : UimaJob.Slot.values()) {
            WorkOption option =
                    WorkOption.valueOf((slot == UimaJob.Slot.CR ? "DRIVER" : "PROCESS") + "_DESCRIPTOR_" + slot);
            SortedMap<String, String> overrides =
                    slot == UimaJob.Slot.DD ? new TreeMap<>() : pairs(WorkOption.valueOf(option.name() + "_OVERRIDES"));
            Optional<String> descriptor = parsed(option, text -> text);
            if (descriptor.isEmpty() && !overrides.isEmpty()) {
                throw Refusal.invalid(nameOf(option) + "_overrides needs " + nameOf(option));
            }
            descriptor.ifPresent(name -> components.put(slot, new UimaJob.Component(name, overrides)));
        }
        if (!components.containsKey(UimaJob.Slot.CR)) {
            throw Refusal.invalid("a UIMA job needs driver_descriptor_CR, its collection reader");
        }
        if (components.size() == 1) {
            throw Refusal.invalid("a UIMA job needs process_descriptor_AE, or else process_descriptor_CM, _CC or _DD");
        }
        if (components.containsKey(UimaJob.Slot.DD) && components.size() > 2) {
            throw Refusal.invalid("process_descriptor_DD cannot go with process_descriptor_CM, _AE or _CC");
        }
        return components;
    }

    private UserJvm jvm(WorkOption arguments, Optional<HostPort> debugger) {
        UserJvm jvm = new UserJvm(
                parsed(WorkOption.JVM, text -> text).orElse(null),
                parsed(arguments, QuotedList::split).orElse(List.of()),
                parsed(WorkOption.CLASSPATH, text -> text)
                        .orElseThrow(() -> Refusal.invalid("a UIMA job needs a classpath, with UIMA on it")));
        return jvm.after(debugger.stream()
                .map(address -> "-agentlib:jdwp=transport=dt_socket,address=" + address)
                .toList());
    }

    private UimaJob.Errors errors() {
        int threshold = count(WorkOption.PROCESS_ERROR_WINDOW_THRESHOLD);
        int size = count(WorkOption.PROCESS_ERROR_WINDOW_SIZE);
        if (threshold > size) {
            throw Refusal.invalid("process_error_window_threshold (" + threshold
                    + ") is over process_error_window_size (" + size + ")");
        }
        UimaJob.Window window = new UimaJob.Window(threshold, size);
        Optional<String> handler = parsed(WorkOption.DRIVER_EXCEPTION_HANDLER, text -> text)
                .filter(name -> !name.equals(BUILT_IN_HANDLER));
        if (handler.isPresent()) {
            return new UimaJob.Errors(
                    handler.get(),
                    parsed(WorkOption.DRIVER_EXCEPTION_HANDLER_ARGUMENTS, text -> text)
                            .orElse(null),
                    Integer.MAX_VALUE,
                    0,
                    window);
        }
        Map<String, Integer> limits = parsed(WorkOption.DRIVER_EXCEPTION_HANDLER_ARGUMENTS, UimaOptions::limits)
                .orElse(Map.of());
        return new UimaJob.Errors(
                null, null, limits.getOrDefault(MAX_ERRORS, 15), limits.getOrDefault(TIMEOUT_RETRIES, 0), window);
    }

    /** The arguments of the built-in handler. */
    public static Map<String, Integer> limits(String text) {
        Map<String, Integer> limits = new HashMap<>();
        pairsIn(text).forEach((written, value) -> {
            String name = written.equalsIgnoreCase("KillJobLimit") ? MAX_ERRORS : written.toLowerCase(Locale.ROOT);
            if (!name.equals(MAX_ERRORS) && !name.equals(TIMEOUT_RETRIES)) {
                throw Refusal.invalid(
                        "the built-in handler takes " + MAX_ERRORS + " and " + TIMEOUT_RETRIES + ", not " + written);
            }
            limits.put(name, Counts.parse(value, 0, Integer.MAX_VALUE));
        });
        return limits;
    }

    private SortedMap<String, String> pairs(WorkOption option) {
        return new TreeMap<>(parsed(option, UimaOptions::pairsIn).orElse(Map.of()));
    }

    private static Map<String, String> pairsIn(String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : QuotedList.split(text)) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw Refusal.invalid("'" + pair + "' is not name=value");
            }
            pairs.put(pair.substring(0, equals), pair.substring(equals + 1));
        }
        return pairs;
    }

    private int count(WorkOption option) {
        return value(option, option::parseCount);
    }

    private <T> T value(WorkOption option, Function<String, T> parser) {
        return parsed(option, parser).orElseGet(() -> parser.apply(option.defaultValue()));
    }

    /** A key with no value, as files often have, counts as not given. */
    private <T> Optional<T> parsed(WorkOption option, Function<String, T> parser) {
        Optional<String> given = texts.apply(option).map(String::strip).filter(text -> !text.isEmpty());
        try {
            return given.map(parser);
        } catch (Refusal bad) {
            throw Refusal.invalid(nameOf(option) + ": " + Texts.oneLine(bad.getMessage()));
        }
    }

    private static String nameOf(WorkOption option) {
        return requireNonNullElse(option.duccName(), option.key());
    }
}
