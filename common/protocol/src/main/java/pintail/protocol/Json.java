package pintail.protocol;

import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The JSON mapper for messages, stored rows and the REST API. */
public final class Json {
    public static final JsonMapper MAPPER = mapperOn(new JsonFactory());

    private Json() {}

    /** Names are snake_case. Unknown fields are skipped and missing numbers are 0, so that versions can mix. */
    public static JsonMapper mapperOn(JsonFactory factory) {
        return JsonMapper.builder(factory)
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build();
    }

    public static String write(Object value) {
        return MAPPER.writeValueAsString(value);
    }

    public static <T> T read(String json, Class<T> type) {
        return MAPPER.readValue(json, type);
    }
}
