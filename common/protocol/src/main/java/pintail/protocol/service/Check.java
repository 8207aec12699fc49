package pintail.protocol.service;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.protocol.uima.UserJvm;

/**
 * The health check of a service's instances.
 *
 * @param interval from the end of one check to the start of the next
 * @param failures how many in a row get the instance replaced
 */
public record Check(Probe probe, Duration interval, Duration timeout, int failures) {

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    public sealed interface Probe {}

    /** Passes for as long as the program lives. */
    @JsonTypeName("alive")
    public record Alive() implements Probe {}

    /** Bash text, which passes if it exits with 0. */
    @JsonTypeName("command")
    public record Command(String text) implements Probe {}

    /** {@code http} and {@code https} pass on a status from 200 to 399, and {@code tcp} on a connection. */
    @JsonTypeName("url")
    public record Url(String text) implements Probe {}

    /** A subclass of DUCC's {@code AServicePing}, which passes if it says that the service is alive. */
    @JsonTypeName("pinger")
    public record Pinger(String className, @Nullable String arguments, UserJvm jvm, boolean logged) implements Probe {}
}
