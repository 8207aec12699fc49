package pintail.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Counts;

/** The address of a service, written {@code host:port}. An IPv6 host has its brackets. */
public record HostPort(String host, int port) {
    /** Replaced in an instance's arguments, and in the text of its health check. */
    public static final String HOST_PLACEHOLDER = "{host}";

    public static final String PORT_PLACEHOLDER = "{port}";

    private static final Pattern FORM = Pattern.compile("([A-Za-z0-9._-]{1,253}|\\[[0-9A-Fa-f:.]{2,45}\\]):(\\d{1,5})");

    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?<!\\$)(?:" + Pattern.quote(HOST_PLACEHOLDER) + "|" + Pattern.quote(PORT_PLACEHOLDER) + ")");

    /** Holds the node's address, in every share. An IPv6 one has no brackets. */
    public static final String HOST_VARIABLE = "DUCC_IP";

    /** Holds the port that an instance is to listen on. */
    public static final String PORT_VARIABLE = "DUCC_PORT";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static HostPort parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw Refusal.invalid("'" + text + "' is not an address: write it like db.example.org:5432");
        }
        return new HostPort(form.group(1), Counts.parse(form.group(2), 1, 65_535));
    }

    /** Puts this address in place of the placeholders. After a {@code $} they are the shell's variables, and stay. */
    public String fill(String text) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group().equals(HOST_PLACEHOLDER) ? host : Integer.toString(port)));
    }

    @JsonValue
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
