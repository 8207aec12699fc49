package pintail.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One call of the REST API.
 *
 * @param target the path below {@code /api/v1}, unless it starts with {@code /api/}, and the query
 * @param idempotencyKey set on a call that creates something, which makes it safe to repeat
 * @param viaNode whether a node gives the answer: unlike the head, a node may never come back
 */
public record Request(
        String method,
        String target,
        @Nullable Object body,
        @Nullable UUID idempotencyKey,
        boolean viaNode) {
    public static Request get(String path) {
        return new Request("GET", path, null, null, false);
    }

    public static Request delete(String path) {
        return new Request("DELETE", path, null, null, false);
    }

    public static Request post(String path, Object body) {
        return new Request("POST", path, body, null, false);
    }

    public static Request put(String path, Object body) {
        return new Request("PUT", path, body, null, false);
    }

    public static Request patch(String path, Object body) {
        return new Request("PATCH", path, body, null, false);
    }

    public static Request create(String path, Object body) {
        return new Request("POST", path, body, UUID.randomUUID(), false);
    }

    public Request throughNode() {
        return new Request(method, target, body, idempotencyKey, true);
    }

    /** Adds a query parameter, unless its value is null. */
    public Request with(String name, @Nullable Object value) {
        if (value == null) {
            return this;
        }
        String parameter = name + "=" + URLEncoder.encode(value.toString(), UTF_8);
        return at(target + (target.contains("?") ? "&" : "?") + parameter);
    }

    Request withQuery(String query) {
        return at(target.split("\\?", 2)[0] + "?" + query);
    }

    private Request at(String other) {
        return new Request(method, other, body, idempotencyKey, viaNode);
    }

    /** Leaves out the body, which may hold an environment. */
    @Override
    public String toString() {
        return method + " " + target;
    }

    String path() {
        return target.startsWith("/api/") ? target : "/api/v1" + target;
    }
}
