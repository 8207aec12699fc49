package pintail.webserver.openapi;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The type of a route's JSON body, for the OpenAPI document. A route reads its body itself, from a stream, so its
 * signature does not show the type. {@code Map} stands for any object, and {@code byte[]} for bytes that are not JSON.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Takes {
    Class<?> value();

    /** Stands for a body that holds the options of work. */
    interface WorkOptions {}

    /** Stands for a body that holds the options of a service. */
    interface ServiceOptions {}
}
