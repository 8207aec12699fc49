package pintail.protocol.text;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The exception that rejects a request. Its message is one line for the user, and names the cause. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Code {
        INVALID,
        UNAUTHENTICATED,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT,
        TOO_LARGE,
        /** The same request may succeed later. */
        UNAVAILABLE,
        /** Like UNAVAILABLE, but it lasts until somebody frees space. */
        DISK_FULL
    }

    /** The type of the problem document that stands for {@link Code#DISK_FULL}. */
    public static final String DISK_FULL_TYPE = "urn:pintail:disk-full";

    private final Code code;
    private final @Nullable String field;

    public Refusal(Code code, String message) {
        this(code, message, null);
    }

    private Refusal(Code code, String message, @Nullable String field) {
        super(message, null, false, false);
        this.code = code;
        this.field = field;
    }

    /** The same, blamed on one key of the request, such as {@code memory} or {@code quota.cpus}. */
    public Refusal about(String key) {
        return new Refusal(code, getMessage(), key);
    }

    /** Blames a refusal of {@code reader} on {@code key}. */
    public static <T extends @Nullable Object> T reading(String key, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (Refusal refusal) {
            throw refusal.about(key);
        }
    }

    public @Nullable String field() {
        return field;
    }

    public static Refusal invalid(String message) {
        return new Refusal(Code.INVALID, message);
    }

    public static Refusal forbidden(String message) {
        return new Refusal(Code.FORBIDDEN, message);
    }

    public static Refusal notFound(String message) {
        return new Refusal(Code.NOT_FOUND, message);
    }

    public static Refusal conflict(String message) {
        return new Refusal(Code.CONFLICT, message);
    }

    public static Refusal unavailable(String message) {
        return new Refusal(Code.UNAVAILABLE, message);
    }

    public Code code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
