package pintail.webserver.openapi;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;
import pintail.protocol.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;

/**
 * JSON schemas of records as {@link Json#MAPPER} writes them. Swagger's own are made with Jackson 2, and know neither
 * that mapper's names nor which components may be null.
 */
final class Schemas {
    private static final Map<Class<?>, String> SCALARS = Map.of(
            String.class, "string",
            Instant.class, "string date-time",
            Duration.class, "string duration",
            UUID.class, "string uuid",
            Boolean.class, "boolean",
            Integer.class, "integer int32",
            Long.class, "integer int64",
            Double.class, "number double",
            BigDecimal.class, "number");

    private final SortedMap<String, Schema<?>> components = new TreeMap<>();
    private final Map<String, Class<?>> owners = new HashMap<>();

    SortedMap<String, Schema<?>> components() {
        return components;
    }

    /** Any key may be left out of a request: the head says which it cannot do without. */
    Schema<?> request(Class<?> type) {
        return of(type, false);
    }

    Schema<?> response(Class<?> type) {
        return of(type, true);
    }

    Schema<?> response(AnnotatedType type) {
        return of(type, true);
    }

    /** Refers to a component, which is made on first use. */
    Schema<?> named(String name, Supplier<Schema<?>> definition) {
        if (components.putIfAbsent(name, new JsonSchema()) == null) {
            components.put(name, definition.get());
        }
        return new JsonSchema().$ref(name);
    }

    static Schema<?> typed(String... types) {
        return new JsonSchema().types(new LinkedHashSet<>(List.of(types)));
    }

    static Schema<?> orNull(Schema<?> schema) {
        if (schema.get$ref() != null) {
            return new JsonSchema().addAnyOfItem(schema).addAnyOfItem(typed("null"));
        }
        if (schema.getTypes() != null) {
            schema.addType("null");
        }
        return schema;
    }

    private Schema<?> of(AnnotatedType type, boolean complete) {
        Class<?> raw = ResolvableType.forType(type.getType()).toClass();
        Schema<?> schema;
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            Schema<?> last = of(arguments[arguments.length - 1], complete);
            if (Map.class.isAssignableFrom(raw)) {
                schema = typed("object").additionalProperties(last);
            } else if (Collection.class.isAssignableFrom(raw)) {
                schema = typed("array").items(last);
            } else if (raw == ResponseEntity.class || raw == CompletableFuture.class) {
                schema = last;
            } else {
                throw new IllegalStateException("there is no schema for " + type);
            }
        } else {
            schema = of(raw, complete);
        }
        return type.isAnnotationPresent(Nullable.class) ? orNull(schema) : schema;
    }

    private Schema<?> of(Class<?> type, boolean complete) {
        String scalar = SCALARS.get(ClassUtils.resolvePrimitiveIfNecessary(type));
        if (scalar != null) {
            String[] words = scalar.split(" ", 2);
            return typed(words[0]).format(words.length > 1 ? words[1] : null);
        }
        if (type == Object.class || JsonNode.class.isAssignableFrom(type)) {
            return new JsonSchema().description("Any JSON");
        }
        if (type.isEnum()) {
            return named(nameOf(type), () -> choiceOf(type));
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(JsonValue.class)) {
                return of(method.getAnnotatedReturnType(), complete);
            }
        }
        if (!type.isRecord()) {
            throw new IllegalStateException("there is no schema for " + type);
        }
        return named(nameOf(type), () -> fieldsOf(type, complete));
    }

    private static Schema<?> choiceOf(Class<?> choices) {
        JsonSchema schema = new JsonSchema();
        schema.addType("string");
        for (Object constant : choices.getEnumConstants()) {
            schema.addEnumItemObject(Json.MAPPER.valueToTree(constant).asString());
        }
        return schema;
    }

    /** {@code complete} says that each field is there, if only as null, unless it is marked to be left out. */
    Schema<?> fieldsOf(Class<?> record, boolean complete) {
        Schema<?> object = typed("object");
        addFields(object, record, complete);
        return object;
    }

    private void addFields(Schema<?> object, Class<?> record, boolean complete) {
        for (RecordComponent component : record.getRecordComponents()) {
            Method accessor = component.getAccessor();
            if (accessor.isAnnotationPresent(JsonUnwrapped.class)) {
                addFields(object, component.getType(), complete);
                continue;
            }
            JsonProperty renamed = accessor.getAnnotation(JsonProperty.class);
            String name = renamed != null
                    ? renamed.value()
                    : PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, component.getName());
            object.addProperty(name, of(component.getAnnotatedType(), complete));
            if (complete
                    && !accessor.isAnnotationPresent(JsonInclude.class)
                    && !record.isAnnotationPresent(JsonInclude.class)) {
                object.addRequiredItem(name);
            }
        }
    }

    /** Such as {@code ServiceInstance} for {@code ServiceView.Instance}. */
    private String nameOf(Class<?> type) {
        String name = type.getName()
                .substring(type.getPackageName().length() + 1)
                .replaceAll("^\\w+Routes\\$|View(?=\\$|$)|\\$", "");
        Class<?> owner = owners.computeIfAbsent(name, free -> type);
        if (owner != type) {
            throw new IllegalStateException(type + " and " + owner + " would both be the schema " + name);
        }
        return name;
    }
}
