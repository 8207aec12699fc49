package pintail.webserver.http;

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
    private WellFormedStrings(JsonGenerator generator) {
        super(generator, false);
    }

    public static JsonMapper mapper() {
        return Json.mapperOn(JsonFactory.builder()
                .addDecorator((factory, generator) -> new WellFormedStrings(generator))
                .build());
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
