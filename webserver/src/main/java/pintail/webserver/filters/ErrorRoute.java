package pintail.webserver.filters;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.protocol.text.Refusal;
import pintail.webserver.http.Problem;

/** Answers the failures that happen outside any route, which the servlet container forwards here. */
@RestController
public class ErrorRoute implements ErrorController {
    private final ProblemHandler problems;

    ErrorRoute(ProblemHandler problems) {
        this.problems = problems;
    }

    @RequestMapping("/error")
    void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!(request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) instanceof Integer code)) {
            throw Refusal.notFound("there is no route " + request.getRequestURI());
        }
        HttpStatus status = HttpStatus.valueOf(code);
        problems.answer(Problem.of(status, status.getReasonPhrase()), request, response);
    }
}
