package pintail.webserver.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import pintail.protocol.Json;
import pintail.protocol.text.Refusal;

/**
 * An RFC 9457 problem document, whose {@code detail} is one line that names the cause, and {@code field} the key at
 * fault.
 */
public record Problem(
        String type,
        String title,
        int status,
        String detail,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String field) {
    /** A detail may quote megabytes of the request, and has its cause at either end. */
    private static final Pattern LONG_DETAIL = Pattern.compile("(?s)^(.{2000}).{100,}(.{2000})$");

    public Problem {
        detail = LONG_DETAIL.matcher(detail).replaceFirst("$1…$2");
    }

    public static Problem of(HttpStatus status, String detail) {
        return new Problem("about:blank", status.getReasonPhrase(), status.value(), detail, null);
    }

    public static Problem of(Refusal refusal) {
        HttpStatus status = switch (refusal.code()) {
            case INVALID -> HttpStatus.BAD_REQUEST;
            case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
            case FORBIDDEN -> HttpStatus.FORBIDDEN;
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case CONFLICT -> HttpStatus.CONFLICT;
            case TOO_LARGE -> HttpStatus.CONTENT_TOO_LARGE;
            case UNAVAILABLE, DISK_FULL -> HttpStatus.SERVICE_UNAVAILABLE;
        };
        return refusal.code() == Refusal.Code.DISK_FULL
                ? new Problem(Refusal.DISK_FULL_TYPE, "Disk Full", status.value(), refusal.getMessage(), null)
                : new Problem(
                        "about:blank", status.getReasonPhrase(), status.value(), refusal.getMessage(), refusal.field());
    }

    public void writeTo(HttpServletResponse response) throws IOException {
        if (response.isCommitted()) {
            return;
        }
        response.setStatus(status);
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(this));
    }
}
