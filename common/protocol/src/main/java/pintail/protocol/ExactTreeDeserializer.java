package pintail.protocol;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.jackson.JsonNodeDeserializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * Reads a tree that holds users' JSON, and keeps the value of every number. Jackson's own choices do not: a double
 * rounds and overflows, and a BigDecimal has no negative zero and a bounded exponent.
 */
public final class ExactTreeDeserializer extends ValueDeserializer<JsonNode> {
    private static final ValueDeserializer<? extends JsonNode> STANDARD =
            JsonNodeDeserializer.getDeserializer(JsonNode.class);

    @Override
    public JsonNode deserialize(JsonParser in, DeserializationContext context) {
        if (in.hasToken(JsonToken.START_OBJECT)) {
            ObjectNode object = context.getNodeFactory().objectNode();
            for (String name = in.nextName(); name != null; name = in.nextName()) {
                in.nextToken();
                object.set(name, deserialize(in, context));
            }
            return object;
        }
        if (in.hasToken(JsonToken.START_ARRAY)) {
            ArrayNode array = context.getNodeFactory().arrayNode();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                array.add(deserialize(in, context));
            }
            return array;
        }
        return in.hasToken(JsonToken.VALUE_NUMBER_FLOAT) ? decimal(in) : STANDARD.deserialize(in, context);
    }

    private static JsonNode decimal(JsonParser in) {
        // A parser of a tree has the number already.
        if (in.getNumberTypeFP() == JsonParser.NumberTypeFP.BIG_DECIMAL) {
            return new DecimalNode(in.getDecimalValue());
        }
        try {
            BigDecimal value = new BigDecimal(in.getStringCharacters(), in.getStringOffset(), in.getStringLength());
            return value.signum() == 0 ? new DoubleNode(Double.parseDouble(in.getString())) : new DecimalNode(value);
        } catch (NumberFormatException hugeExponent) {
            return JsonNodeFactory.instance.rawValueNode(new RawValue(in.getString()));
        }
    }

    @Override
    public JsonNode getNullValue(DeserializationContext context) {
        return NullNode.getInstance();
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
        return null;
    }
}
