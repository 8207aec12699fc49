package pintail.webserver.openapi;

import io.swagger.v3.oas.models.media.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/**
 * What the description of a route needs and its Java method does not show.
 *
 * @param line such as {@code GET /work}, below {@code /api/v1}; Myriad's routes have their whole paths
 * @param id names the route's method in generated clients, so it never changes
 * @param answers empty if the method's return type and status say it all
 */
record Route(
        String line,
        String id,
        String summary,
        @Nullable Function<Schemas, Schema<?>> body,
        List<Answer> answers,
        boolean wantsToken) {
    record Answer(
            HttpStatus status, String mediaType, @Nullable Function<Schemas, Schema<?>> schema) {}

    static Route route(String line, String id, String summary) {
        return new Route(line, id, summary, null, List.of(), true);
    }

    Route takes(Class<?> type) {
        return takes(schemas -> schemas.request(type));
    }

    Route takes(Function<Schemas, Schema<?>> schema) {
        return new Route(line, id, summary, schema, answers, wantsToken);
    }

    Route answers(HttpStatus status, Class<?> type) {
        return answers(status, schemas -> schemas.response(type));
    }

    Route answers(HttpStatus status, Function<Schemas, Schema<?>> schema) {
        return with(new Answer(status, MediaType.APPLICATION_JSON_VALUE, schema));
    }

    Route answersNothing() {
        return with(new Answer(HttpStatus.NO_CONTENT, "", null));
    }

    /** For an answer that is not JSON. */
    Route streams(String mediaType) {
        return with(new Answer(
                HttpStatus.OK,
                mediaType,
                schemas -> Schemas.typed("string").format(mediaType.startsWith("text/") ? null : "binary")));
    }

    Route accepts() {
        return with(new Answer(HttpStatus.ACCEPTED, "", null));
    }

    Route withoutToken() {
        return new Route(line, id, summary, body, answers, false);
    }

    private Route with(Answer answer) {
        return new Route(
                line,
                id,
                summary,
                body,
                Stream.concat(answers.stream(), Stream.of(answer)).toList(),
                wantsToken);
    }
}
