package pintail.webserver.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import pintail.protocol.Json;
import pintail.protocol.text.Texts;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes U+FFFD for half of a surrogate pair, which a program's error or old work may hold. Strict parsers such as jq's
 * refuse a whole answer for one.
 */
public final class WellFormedStrings extends JsonGeneratorDelegate {
    private static final byte[] REPLACEMENT = "\\uFFFD".getBytes(UTF_8);
    private static final int ESCAPE_LENGTH = REPLACEMENT.length;

    private WellFormedStrings(JsonGenerator generator) {
        super(generator, false);
    }

    public static JsonMapper mapper() {
        return Json.mapperOn(JsonFactory.builder()
                .addDecorator((factory, generator) -> new WellFormedStrings(generator))
                .build());
    }

    /** Does the same, in place, to JSON that is passed on unparsed. There half of a pair can only be an escape. */
    public static byte[] repair(byte[] json) {
        for (int at = nextBackslash(json, 0); at < json.length; at = nextBackslash(json, at + 2)) {
            char unit = escapedAt(json, at);
            if (Character.isHighSurrogate(unit) && Character.isLowSurrogate(escapedAt(json, at + ESCAPE_LENGTH))) {
                at += ESCAPE_LENGTH;
            } else if (Character.isSurrogate(unit)) {
                System.arraycopy(REPLACEMENT, 0, json, at, ESCAPE_LENGTH);
            }
        }
        return json;
    }

    private static int nextBackslash(byte[] json, int from) {
        int at = from;
        while (at < json.length && json[at] != '\\') {
            at++;
        }
        return at;
    }

    /** The character that a numeric escape at this offset stands for, or 0 if there is none. */
    private static char escapedAt(byte[] json, int at) {
        if (at + ESCAPE_LENGTH > json.length || json[at] != '\\' || json[at + 1] != 'u') {
            return 0;
        }
        int unit = 0;
        for (int digit = at + 2; digit < at + ESCAPE_LENGTH; digit++) {
            unit = 16 * unit + Character.digit(json[digit], 16);
        }
        return (char) unit;
    }

    @Override
    public JsonGenerator writeString(String text) {
        return text == null ? writeNull() : super.writeString(Texts.wellFormed(text));
    }

    @Override
    public JsonGenerator writeName(String name) {
        return super.writeName(Texts.wellFormed(name));
    }
}
