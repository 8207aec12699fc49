package pintail.transport;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.text.Refusal;

/**
 * Checks that a received message has all its required fields. JSON leaves a missing field null, whatever its record
 * says.
 */
public final class RequiredFields {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents())
                    .filter(component -> !component.getType().isPrimitive())
                    .map(component -> new Field(
                            component.getAccessor(),
                            component.getAnnotatedType().isAnnotationPresent(Nullable.class)))
                    .toList();
        }
    };

    private record Field(Method accessor, boolean optional) {}

    private RequiredFields() {}

    /** Refuses a null at any depth, except in a component that is {@link Nullable}. */
    public static void check(String name, @Nullable Object value) {
        if (value == null) {
            throw Refusal.invalid(name + " is missing");
        }
        if (value instanceof Record message) {
            for (Field field : FIELDS.get(message.getClass())) {
                Object part = read(field.accessor, message);
                if (part != null || !field.optional) {
                    check(field.accessor.getName(), part);
                }
            }
        } else if (value instanceof Collection<?> elements) {
            elements.forEach(element -> check(name, element));
        } else if (value instanceof Map<?, ?> map) {
            check(name, map.values());
        }
    }

    private static @Nullable Object read(Method accessor, Record message) {
        try {
            return accessor.invoke(message);
        } catch (ReflectiveOperationException notPublic) {
            throw new IllegalStateException(notPublic);
        }
    }
}
