package pintail.webserver.openapi;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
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
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.ResponseEntity;
import org.springframework.util.ClassUtils;
import pintail.protocol.Json;
import pintail.protocol.Required;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;

/**
 * Makes JSON schemas of records, from {@link Json#MAPPER}'s view of them. Swagger's own are made with Jackson 2, and
 * know neither that mapper's names nor which components may be null.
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
            BigDecimal.class, "number",
            byte[].class, "string binary");

    private final SortedMap<String, Schema<?>> components = new TreeMap<>();
    private final Map<String, Class<?>> owners = new HashMap<>();
    private final Set<Class<?>> inResponses = new HashSet<>();

    private enum Use {
        REQUEST,
        RESPONSE
    }

    SortedMap<String, Schema<?>> components() {
        return components;
    }

    Schema<?> request(Class<?> type) {
        if (type == Takes.WorkOptions.class) {
            return OptionSchemas.work(this);
        }
        if (type == Takes.ServiceOptions.class) {
            return OptionSchemas.service(this);
        }
        return type == Map.class ? typed("object") : of(type, Use.REQUEST);
    }

    Schema<?> response(Class<?> type) {
        return of(type, Use.RESPONSE);
    }

    Schema<?> response(AnnotatedType type) {
        return of(type, Use.RESPONSE);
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

    private Schema<?> of(AnnotatedType type, Use use) {
        Class<?> raw = ResolvableType.forType(type.getType()).toClass();
        Schema<?> schema;
        if (type instanceof AnnotatedParameterizedType generic) {
            AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
            Schema<?> last = of(arguments[arguments.length - 1], use);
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
            schema = of(raw, use);
        }
        return type.isAnnotationPresent(Nullable.class) ? orNull(schema) : schema;
    }

    private Schema<?> of(Class<?> type, Use use) {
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
        AnnotatedMember value = introspect(type).findJsonValueAccessor();
        if (value != null) {
            return of(declaredType(value), use);
        }
        if (!type.isRecord()) {
            throw new IllegalStateException("there is no schema for " + type);
        }
        if (use == Use.RESPONSE) {
            inResponses.add(type);
        }
        // A request requires fewer keys than a response, so a record that is in both has two schemas.
        String suffix = use == Use.REQUEST && inResponses.contains(type) ? "Request" : "";
        return named(nameOf(type) + suffix, () -> objectOf(type, use));
    }

    private static Schema<?> choiceOf(Class<?> choices) {
        JsonSchema schema = new JsonSchema();
        schema.addType("string");
        for (Object constant : choices.getEnumConstants()) {
            schema.addEnumItemObject(Json.MAPPER.valueToTree(constant).asString());
        }
        return schema;
    }

    private Schema<?> objectOf(Class<?> record, Use use) {
        Schema<?> object = typed("object");
        for (BeanPropertyDefinition property : introspect(record).findProperties()) {
            if (!property.couldSerialize()) {
                continue;
            }
            AnnotatedMember getter = property.getAccessor();
            AnnotatedType type = declaredType(getter);
            boolean nullable = type.isAnnotationPresent(Nullable.class);
            JsonUnwrapped unwrapped = getter.getAnnotation(JsonUnwrapped.class);
            if (unwrapped != null) {
                Schema<?> part = objectOf(getter.getRawType(), use);
                List<String> required = nullable || part.getRequired() == null ? List.of() : part.getRequired();
                part.getProperties()
                        .forEach((name, schema) -> add(
                                object,
                                unwrapped.prefix() + name + unwrapped.suffix(),
                                schema,
                                required.contains(name)));
            } else {
                boolean required = use == Use.REQUEST
                        ? isDemanded(getter, nullable)
                        : !getter.hasAnnotation(JsonInclude.class) && !record.isAnnotationPresent(JsonInclude.class);
                add(object, property.getName(), of(type, use), required);
            }
        }
        return object;
    }

    private static void add(Schema<?> object, String name, Schema<?> schema, boolean required) {
        object.addProperty(name, schema);
        if (required) {
            object.addRequiredItem(name);
        }
    }

    /** In a request, an absent number or boolean is 0 or false, and an absent map or list is empty. */
    private static boolean isDemanded(AnnotatedMember getter, boolean nullable) {
        boolean hasDefault = nullable
                || getter.getRawType().isPrimitive()
                || getter.getType().isContainerType();
        return !hasDefault
                || componentOf(getter)
                        .filter(component -> component.isAnnotationPresent(Required.class))
                        .isPresent();
    }

    private static BeanDescription introspect(Class<?> type) {
        JavaType javaType = Json.MAPPER.constructType(type);
        ClassIntrospector introspector = Json.MAPPER.serializationConfig().classIntrospectorInstance();
        return introspector.introspectForSerialization(javaType, introspector.introspectClassAnnotations(javaType));
    }

    /** With its {@code @Nullable}s, which Jackson does not keep. */
    private static AnnotatedType declaredType(AnnotatedMember getter) {
        return componentOf(getter)
                .map(RecordComponent::getAnnotatedType)
                .orElseGet(() -> ((Method) getter.getMember()).getAnnotatedReturnType());
    }

    private static Optional<RecordComponent> componentOf(AnnotatedMember getter) {
        return Stream.ofNullable(getter.getDeclaringClass().getRecordComponents())
                .flatMap(Stream::of)
                .filter(component -> component.getName().equals(getter.getName()))
                .findFirst();
    }

    private String nameOf(Class<?> type) {
        String name = publicName(type);
        Class<?> owner = owners.computeIfAbsent(name, free -> type);
        if (owner != type) {
            throw new IllegalStateException(type + " and " + owner + " would both be the schema " + name);
        }
        return name;
    }

    /**
     * Such as {@code ServiceInstance} for {@code ServiceView.Instance}. Generated clients name their classes so, and a
     * type that is renamed therefore keeps its released name in a {@link JsonTypeName}.
     */
    private static String publicName(Class<?> type) {
        JsonTypeName released = type.getAnnotation(JsonTypeName.class);
        if (released != null) {
            return released.value();
        }
        Class<?> outer = type.getEnclosingClass();
        String prefix = outer == null || outer.getSimpleName().endsWith("Routes") ? "" : publicName(outer);
        return prefix + type.getSimpleName().replaceFirst("View$", "");
    }
}
