package pintail.protocol.service;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** A plain name, or an endpoint in DUCC's form, such as {@code CUSTOM:db:5432}. */
public record ServiceName(@JsonValue String value) implements Comparable<ServiceName> {
    private static final Pattern VALID =
            Pattern.compile("[A-Za-z][A-Za-z0-9._-]{0,63}|(?:CUSTOM|UIMA-AS):\\p{Graph}{1,240}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ServiceName {
        if (!VALID.matcher(value).matches()) {
            throw Refusal.invalid("'" + Texts.oneLine(value)
                    + "' is not a service's name: use a letter, then up to 63 letters, digits, '.', '_' and '-'");
        }
    }

    /** Separated by blanks, or by commas unless they are part of an endpoint. */
    public static List<ServiceName> listed(String text) {
        return Arrays.stream(text.split("\\s+", -1))
                .flatMap(word -> word.contains(":") ? Stream.of(word) : Texts.commaSeparated(word).stream())
                .map(ServiceName::new)
                .toList();
    }

    /** The variable in which dependants find its addresses. */
    public String variable() {
        return "DUCC_SERVICE_" + value.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }

    @Override
    public int compareTo(ServiceName other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
