package pintail.protocol.uima;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.units.Sizes;

/**
 * The descriptors, JVMs and error handling of a UIMA job.
 *
 * @param components the reader, and either a deployment or some of the other three
 * @param firstContact how long a job process's JVM may take to come up; null while it waits for a debugger
 */
public record UimaJob(
        UserJvm driverJvm,
        UserJvm processJvm,
        SortedMap<Slot, Component> components,
        Errors errors,
        @Nullable Duration firstContact) {
    /** What a JVM needs beside its heap. */
    private static final long NATIVE_MEMORY = 192 * Sizes.MIB;

    /** By DUCC's letters: collection reader, CAS multiplier, analysis engine, CAS consumer, deployment descriptor. */
    public enum Slot {
        CR,
        CM,
        AE,
        CC,
        DD
    }

    /** {@code descriptor} is a file if it ends in {@code .xml}, and otherwise a name on the classpath. */
    public record Component(String descriptor, SortedMap<String, String> overrides) {}

    /**
     * How failed items are handled.
     *
     * @param handler the class of the user's own, which then decides in place of the next two
     * @param maxErrors that the job tolerates
     */
    public record Errors(
            @Nullable String handler,
            @Nullable String handlerArguments,
            @JsonProperty("most_errors") int maxErrors,
            int timeoutRetries,
            Window window) {}

    /** A job process ends at {@code threshold} errors among its last {@code size} items; never if that is 0. */
    public record Window(int threshold, int size) {}

    public long readerMemory() {
        return driverJvm.heap().orElseThrow() + NATIVE_MEMORY;
    }

    /** For a job process whose JVM has {@code memory} in all. Left alone, a JVM would use only a quarter of it. */
    public UimaJob withDefaultHeap(long memory) {
        UserJvm sized = processJvm.heap().isPresent()
                ? processJvm
                : processJvm.after(List.of("-Xmx" + memory * 3 / 4 / Sizes.KIB + "k"));
        return new UimaJob(driverJvm, sized, components, errors, firstContact);
    }

    public List<String> descriptors() {
        return components.values().stream().map(Component::descriptor).toList();
    }

    public List<String> driverCommand(String lib) {
        List<String> words = words("driver");
        Optional.ofNullable(errors.handler).ifPresent(name -> words.add("handler=" + name));
        Optional.ofNullable(errors.handlerArguments).ifPresent(text -> words.add("handler.arguments=" + text));
        return driverJvm.command(lib, words);
    }

    public List<String> processCommand(String lib, int pipelines) {
        List<String> words = words("process");
        words.add("pipelines=" + pipelines);
        return processJvm.command(lib, words);
    }

    /** The reader gets the driver's system properties, but the rest of the JVM is a job process's. */
    public List<String> allInOneCommand(String lib) {
        return processJvm
                .after(driverJvm.arguments().stream()
                        .filter(argument -> argument.startsWith("-D"))
                        .toList())
                .command(lib, words("all-in-one"));
    }

    private List<String> words(String part) {
        List<String> words = new ArrayList<>(List.of(part));
        components.forEach((slot, component) -> {
            words.add(slot + "=" + component.descriptor);
            component.overrides.forEach((name, value) -> words.add(slot + ".override=" + name + "=" + value));
        });
        return words;
    }
}
