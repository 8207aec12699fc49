package pintail.protocol.items;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;

/** Steps through an object's properties, leaving the parser at each one's value. A null counts as missing. */
final class JsonFields {
    private JsonFields() {}

    /** The parser must be at the object's start. */
    static @Nullable String first(JsonParser in, DeserializationContext context) {
        if (!in.isExpectedStartObjectToken()) {
            throw DatabindException.from(context, "expected an object, not " + in.currentToken());
        }
        return next(in);
    }

    /** Null at the object's end. */
    static @Nullable String next(JsonParser in) {
        String name = in.nextName();
        while (name != null && in.nextToken() == JsonToken.VALUE_NULL) {
            name = in.nextName();
        }
        return name;
    }

    static String text(JsonParser in, DeserializationContext context) {
        if (!in.hasToken(JsonToken.VALUE_STRING)) {
            throw DatabindException.from(context, "expected a string, not " + in.currentToken());
        }
        return in.getString();
    }

    static <T> T required(@Nullable T value, String name, DeserializationContext context) {
        if (value == null) {
            throw DatabindException.from(context, "the property " + name + " is missing");
        }
        return value;
    }
}
