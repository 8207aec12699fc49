package pintail.protocol.provision;

import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A value that profiles can use.
 *
 * @param secret only profiles get it: answers have an empty value, and it is no scheduling attribute
 */
public record HostAttribute(Scope scope, String name, String value, boolean secret) {
    /**
     * The body of {@code PUT /api/v1/provision/attributes}.
     *
     * @param scope global by default
     * @param attributes an empty value removes one
     */
    public record Change(@Nullable String scope, @Nullable SortedMap<String, String> attributes, boolean secret) {}

    public HostAttribute shown() {
        return secret ? new HostAttribute(scope, name, "", true) : this;
    }
}
