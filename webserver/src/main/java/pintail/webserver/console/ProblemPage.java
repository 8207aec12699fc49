package pintail.webserver.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.thymeleaf.ITemplateEngine;
import org.thymeleaf.context.Context;
import pintail.orchestrator.access.Caller;
import pintail.webserver.http.Problem;

/** Renders a {@link Problem} as a page that says what to do next. */
public class ProblemPage {
    private final ITemplateEngine templates;

    ProblemPage(ITemplateEngine templates) {
        this.templates = templates;
    }

    public static boolean isWantedBy(HttpServletRequest request) {
        return WebConsole.isForPage(request)
                && requireNonNullElse(request.getHeader(HttpHeaders.ACCEPT), "").contains(MediaType.TEXT_HTML_VALUE);
    }

    public void write(Problem problem, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Map<String, Object> model = new HashMap<>(Map.of("problem", problem));
        Authentication login = SecurityContextHolder.getContext().getAuthentication();
        if (login != null && login.getPrincipal() instanceof Caller caller) {
            model.put("me", new Viewer(caller.user(), caller.administrator()));
        }
        String page = templates.process(
                problem.status() == HttpStatus.UNAUTHORIZED.value() ? "sign-in" : "problem",
                new Context(Locale.ROOT, model));
        response.setStatus(problem.status());
        response.setContentType("text/html;charset=UTF-8");
        response.getOutputStream().write(page.getBytes(UTF_8));
    }
}
