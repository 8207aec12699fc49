package pintail.webserver;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.util.DisconnectedClientHelper;
import pintail.protocol.Refusal;
import pintail.protocol.Texts;

/** Answers every failure with a problem document. */
@RestControllerAdvice
class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    @ExceptionHandler
    void answer(Exception failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!DisconnectedClientHelper.isClientDisconnectedException(failure)) {
            problemOf(failure, request).writeTo(response);
        }
    }

    private static Problem problemOf(Exception failure, HttpServletRequest request) {
        if (failure instanceof Refusal refusal) {
            return Problem.of(refusal);
        }
        if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
            return Problem.of(
                    HttpStatus.BAD_REQUEST,
                    mismatch.getName() + " cannot be '" + Texts.oneLine(String.valueOf(mismatch.getValue())) + "'");
        }
        if (failure instanceof ErrorResponse known) {
            HttpStatus status = HttpStatus.valueOf(known.getStatusCode().value());
            return Problem.of(
                    status,
                    status == HttpStatus.NOT_FOUND
                            ? "there is no route " + request.getRequestURI()
                            : requireNonNullElse(known.getBody().getDetail(), status.getReasonPhrase()));
        }
        LOG.error("{} {} failed", request.getMethod(), request.getRequestURI(), failure);
        return Problem.of(HttpStatus.INTERNAL_SERVER_ERROR, "the head failed to answer: its log has the cause");
    }
}
