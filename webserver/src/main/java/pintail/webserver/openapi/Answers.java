package pintail.webserver.openapi;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/**
 * One successful response of a route, for the OpenAPI document. Only a route that chooses its status as it runs, or
 * answers with something other than JSON, needs it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Repeatable(Answers.Several.class)
public @interface Answers {
    HttpStatus status() default HttpStatus.OK;

    String mediaType() default MediaType.APPLICATION_JSON_VALUE;

    /** Of the body, which by default is empty. */
    Class<?> type() default void.class;

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface Several {
        Answers[] value();
    }
}
