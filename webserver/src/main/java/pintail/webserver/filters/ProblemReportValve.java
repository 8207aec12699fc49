package pintail.webserver.filters;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import pintail.protocol.Json;
import pintail.protocol.text.Texts;
import pintail.webserver.http.Problem;

/** Gives a problem document for what Tomcat refuses before any route, where its own page would name no cause. */
public final class ProblemReportValve extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
        HttpStatus status = HttpStatus.resolve(response.getStatus());
        if (status == null || !status.isError() || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        String cause = failure == null ? response.getMessage() : failure.getMessage();
        String detail = status == HttpStatus.BAD_REQUEST
                ? "the URL or the headers are malformed, or over their limit of 8K and 100 headers ("
                        + Texts.oneLine(requireNonNullElse(cause, status.getReasonPhrase())) + ")"
                : status.getReasonPhrase();
        try {
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            response.setCharacterEncoding("UTF-8");
            Writer writer = response.getReporter();
            if (writer != null) {
                writer.write(Json.write(Problem.of(status, detail)));
                response.finishResponse();
            }
        } catch (IOException gone) {
            container.getLogger().debug("The sender of an unreadable request has gone", gone);
        }
    }
}
