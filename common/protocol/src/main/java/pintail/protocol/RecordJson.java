package pintail.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;

/**
 * Reads and writes plain records as {@link Json#MAPPER} does, for the two places where the mapper is too slow: a
 * command's start, and the messages about each item.
 *
 * <p>It looks at no annotation, since the first one costs a JVM about 30 ms. It goes by these rules instead:
 *
 * <ul>
 *   <li>A key is the component's name in snake_case, but {@code schedulingClass} is {@code class}. Nulls are left out.
 *   <li>A nested record of one component, such as an id, is read from that component's value.
 *   <li>The keys of an {@link Inline} record are read from the object that holds it.
 *   <li>A record of a sealed interface has its name, in lower case, under {@code type}.
 * </ul>
 *
 * <p>Values of any other type are left to the mapper.
 */
public final class RecordJson {
    private static final String TYPE = "type";

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(type);
        }
    };

    private RecordJson() {}

    /** Marks a record that is held with {@code @JsonUnwrapped}. */
    public interface Inline {}

    /** For {@code @JsonSerialize}. */
    public static final class Writer extends ValueSerializer<Record> {
        @Override
        public void serialize(Record record, JsonGenerator out, SerializationContext context) {
            SHAPES.get(record.getClass()).write(record, out);
        }
    }

    /** For {@code @JsonDeserialize}, on a record or on a sealed interface of records. */
    public abstract static class Reader<T> extends ValueDeserializer<T> {
        private final Class<T> type;
        private final Map<String, Shape> subtypes = new HashMap<>();

        protected Reader(Class<T> type) {
            this.type = type;
            if (type.isSealed()) {
                for (Class<?> subtype : type.getPermittedSubclasses()) {
                    subtypes.put(SHAPES.get(subtype).tag, SHAPES.get(subtype));
                }
            }
        }

        @Override
        public T deserialize(JsonParser in, DeserializationContext context) {
            if (subtypes.isEmpty()) {
                return read(in, type);
            }
            requireToken(in, JsonToken.START_OBJECT);
            if (TYPE.equals(in.nextName())) {
                return type.cast(subtype(in, in.nextStringValue()).readRest(in));
            }
            JsonNode whole = context.readTree(in);
            try (JsonParser again = context.treeAsTokens(whole)) {
                again.nextToken();
                return type.cast(subtype(in, whole.path(TYPE).asString("")).readRest(again));
            }
        }

        private Shape subtype(JsonParser in, @Nullable String tag) {
            Shape shape = subtypes.get(tag);
            if (shape == null) {
                throw new StreamReadException(in, "'" + tag + "' is not a type of " + type.getSimpleName());
            }
            return shape;
        }
    }

    /** The parser must be at the record's first token. Whatever is wrong with the JSON, it throws a {@code JacksonException}. */
    public static <T> T read(JsonParser in, Class<T> record) {
        requireToken(in, JsonToken.START_OBJECT);
        return record.cast(SHAPES.get(record).readRest(in));
    }

    /** Like {@link #read}, for an array of records. */
    public static <T> List<T> readList(JsonParser in, Class<T> record) {
        requireToken(in, JsonToken.START_ARRAY);
        List<T> records = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            records.add(read(in, record));
        }
        return records;
    }

    private static @Nullable Object readValue(JsonParser in, Type generic) {
        if (in.hasToken(JsonToken.VALUE_NULL)) {
            return null;
        } else if (generic == long.class || generic == Long.class) {
            return in.getLongValue();
        } else if (generic == int.class || generic == Integer.class) {
            return in.getIntValue();
        } else if (generic == boolean.class) {
            return in.getBooleanValue();
        } else if (generic == String.class) {
            return readText(in);
        } else if (generic instanceof Class<?> type && type.isRecord()) {
            return SHAPES.get(type).readNested(in);
        } else if (generic instanceof Class<?> type && type.isEnum()) {
            return readConstant(in, type);
        } else if (generic == BigDecimal.class) {
            return in.getDecimalValue();
        } else if (generic == Instant.class) {
            return Instant.parse(readText(in));
        } else if (generic == UUID.class) {
            return UUID.fromString(readText(in));
        } else if (generic instanceof ParameterizedType list && list.getRawType() == List.class) {
            requireToken(in, JsonToken.START_ARRAY);
            List<Object> elements = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                Object element = readValue(in, list.getActualTypeArguments()[0]);
                if (element == null) {
                    throw new StreamReadException(in, "a list holds a null");
                }
                elements.add(element);
            }
            return List.copyOf(elements);
        }
        return Json.MAPPER
                .readerFor(Json.MAPPER.constructType(generic))
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readValue(in);
    }

    private static Object readConstant(JsonParser in, Class<?> type) {
        String name = readText(in);
        for (Object constant : type.getEnumConstants()) {
            if (constant.toString().equals(name)) {
                return constant;
            }
        }
        throw new StreamReadException(in, "'" + name + "' is unknown to this version");
    }

    private static String readText(JsonParser in) {
        requireToken(in, JsonToken.VALUE_STRING);
        return in.getString();
    }

    private static void requireToken(JsonParser in, JsonToken expected) {
        if (!in.hasToken(expected)) {
            throw new StreamReadException(in, "expected " + expected + ", not " + in.currentToken());
        }
    }

    /**
     * One component of a record. All is worked out once, since most of {@code Class}'s methods are slow in the
     * quick compiler that Pintail's small JVMs use.
     *
     * @param record null unless the component is a record
     * @param absent its value if the JSON has none
     */
    private record Component(
            Field field,
            SerializedString key,
            Type type,
            @Nullable Shape record,
            boolean inline,
            @Nullable Object absent) {
        static Component of(Field field) {
            Class<?> type = field.getType();
            field.setAccessible(true);
            return new Component(
                    field,
                    new SerializedString(keyOf(field.getName())),
                    field.getGenericType(),
                    type.isRecord() ? SHAPES.get(type) : null,
                    Inline.class.isAssignableFrom(type),
                    Array.get(Array.newInstance(type, 1), 0));
        }

        private static String keyOf(String name) {
            StringBuilder key = new StringBuilder();
            for (int i = 0; i < name.length(); i++) {
                key.append(Character.isUpperCase(name.charAt(i)) ? "_" : "")
                        .append(Character.toLowerCase(name.charAt(i)));
            }
            return name.equals("schedulingClass") ? "class" : key.toString();
        }

        @Nullable
        Object read(JsonParser in) {
            try {
                return record == null || in.hasToken(JsonToken.VALUE_NULL)
                        ? readValue(in, type)
                        : record.readNested(in);
            } catch (IllegalArgumentException | DateTimeException malformed) {
                throw new StreamReadException(in, key + " is malformed", malformed);
            }
        }

        void write(Object value, JsonGenerator out) {
            out.writeName(key);
            if (value instanceof Long number) {
                out.writeNumber(number.longValue());
            } else if (value instanceof Integer number) {
                out.writeNumber(number.intValue());
            } else if (value instanceof String text) {
                out.writeString(text);
            } else if (value instanceof Boolean flag) {
                out.writeBoolean(flag);
            } else if (record != null && record.components.length > 1) {
                record.write(value, out);
            } else {
                out.writePOJO(value);
            }
        }
    }

    /** One record type. */
    private static final class Shape {
        /** Empty unless the record is one of a sealed interface. */
        private final String tag;

        private final Constructor<?> constructor;
        private final Component[] components;

        /** The object's properties in order, with those of an inline record in its place. */
        private final Component[] properties;

        private final Map<String, Integer> positions = new HashMap<>();

        Shape(Class<?> record) {
            Class<?>[] interfaces = record.getInterfaces();
            tag = interfaces.length > 0 && interfaces[0].isSealed()
                    ? record.getSimpleName().toLowerCase(Locale.ROOT)
                    : "";
            RecordComponent[] declared = record.getRecordComponents();
            Class<?>[] types = new Class<?>[declared.length];
            components = new Component[declared.length];
            List<Component> flat = new ArrayList<>();
            try {
                for (int i = 0; i < declared.length; i++) {
                    Component component = Component.of(record.getDeclaredField(declared[i].getName()));
                    types[i] = declared[i].getType();
                    components[i] = component;
                    flat.addAll(
                            component.inline
                                    ? List.of(requireNonNull(component.record).properties)
                                    : List.of(component));
                }
                constructor = record.getDeclaredConstructor(types);
                constructor.setAccessible(true);
            } catch (ReflectiveOperationException impossible) {
                throw new IllegalStateException(impossible);
            }
            properties = flat.toArray(new Component[0]);
            for (Component property : properties) {
                positions.put(property.key.getValue(), positions.size());
            }
        }

        Object readNested(JsonParser in) {
            if (components.length == 1) {
                return create(in, new @Nullable Object[] {components[0].read(in)}, 0);
            }
            requireToken(in, JsonToken.START_OBJECT);
            return readRest(in);
        }

        /** Reads an object's remaining properties. */
        Object readRest(JsonParser in) {
            @Nullable Object[] values = new Object[properties.length];
            for (int position = nextPosition(in, 0); position >= 0; position = nextPosition(in, position + 1)) {
                in.nextToken();
                values[position] = properties[position].read(in);
            }
            return create(in, values, 0);
        }

        /** Moves to the next key that is known; -1 at the object's end. Keys mostly come in order, and checking for one is quick. */
        private int nextPosition(JsonParser in, int expected) {
            if (expected == properties.length) {
                in.nextToken();
            } else if (in.nextName(properties[expected].key)) {
                return expected;
            }
            for (; in.hasToken(JsonToken.PROPERTY_NAME); in.nextToken()) {
                Integer position = positions.get(in.currentName());
                if (position != null) {
                    return position;
                }
                in.nextToken();
                in.skipChildren();
            }
            return -1;
        }

        private Object create(JsonParser in, @Nullable Object[] values, int from) {
            @Nullable Object[] arguments = values.length == components.length ? values : new Object[components.length];
            int next = from;
            for (int i = 0; i < components.length; i++) {
                Component component = components[i];
                if (component.inline) {
                    arguments[i] = requireNonNull(component.record).create(in, values, next);
                    next += component.record.properties.length;
                } else {
                    Object value = values[next++];
                    arguments[i] = value == null ? component.absent : value;
                }
            }
            try {
                return constructor.newInstance(arguments);
            } catch (ReflectiveOperationException refused) {
                Throwable why = requireNonNullElse(refused.getCause(), refused);
                throw new StreamReadException(in, why.getMessage(), why);
            }
        }

        void write(Object record, JsonGenerator out) {
            out.writeStartObject();
            if (!tag.isEmpty()) {
                out.writeStringProperty(TYPE, tag);
            }
            try {
                for (Component component : components) {
                    Object value = component.field.get(record);
                    if (value != null) {
                        component.write(value, out);
                    }
                }
            } catch (IllegalAccessException impossible) {
                throw new IllegalStateException(impossible);
            }
            out.writeEndObject();
        }
    }
}
