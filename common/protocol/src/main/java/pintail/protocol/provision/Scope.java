package pintail.protocol.provision;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Optional;
import pintail.protocol.NodeName;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/**
 * The hosts that an attribute applies to: {@code global}, {@code os:NAME}, {@code appliance:NAME} or {@code host:NAME}.
 */
public record Scope(@JsonValue String value) implements Comparable<Scope> {
    public static final Scope GLOBAL = new Scope("global");
    private static final String HOST = "host:";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Scope {
        if (!value.matches("global|(os|appliance|host):[A-Za-z0-9][A-Za-z0-9._-]{0,62}")) {
            throw Refusal.invalid("'" + Texts.oneLine(value)
                    + "' is not a scope: write global, os:NAME, appliance:NAME or host:NAME");
        }
    }

    public static Scope of(NodeName host) {
        return new Scope(HOST + host);
    }

    /** Those that a host inherits from; a later one wins. */
    public static List<Scope> above(Host host) {
        return List.of(
                GLOBAL,
                new Scope("os:" + Host.OS),
                new Scope("appliance:" + host.place().appliance()),
                of(host.name()));
    }

    public Optional<NodeName> host() {
        return Optional.of(value)
                .filter(text -> text.startsWith(HOST))
                .map(text -> new NodeName(text.substring(HOST.length())));
    }

    @Override
    public int compareTo(Scope other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
