package pintail.webserver;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.webmvc.error.ErrorController;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.protocol.text.Refusal;

/** Where the servlet container sends a failure that happened outside any route. */
@RestController
class ErrorRoute implements ErrorController {
    private final Problems problems;

    ErrorRoute(Problems problems) {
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
