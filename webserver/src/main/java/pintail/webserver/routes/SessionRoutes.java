package pintail.webserver.routes;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.security.SecurityRequirements;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import pintail.orchestrator.access.AccessControl;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.access.Sessions;
import pintail.protocol.api.SignIn;
import pintail.webserver.http.Bodies;
import pintail.webserver.http.SessionCookie;
import pintail.webserver.openapi.Takes;

/** Routes that sign a browser in and out. */
@RestController
public class SessionRoutes {
    /** A POST here needs no token: the code in its body is one. */
    public static final String SESSIONS = "/api/v1/sessions";

    /** The console's page that a sign-in link opens. */
    public static final String SIGN_IN = "/sign-in";

    private final Sessions sessions;

    SessionRoutes(AccessControl access) {
        this.sessions = access.sessions();
    }

    @PostMapping("/api/v1/sign-in-links")
    @Operation(operationId = "createSignInLink", summary = "Makes a link that signs a browser in once")
    SignIn.Link link(@AuthenticationPrincipal Caller caller) {
        Sessions.Code code = sessions.newCode(caller);
        return new SignIn.Link(
                ServletUriComponentsBuilder.fromCurrentContextPath()
                        .path(SIGN_IN)
                        .fragment(code.secret().value())
                        .toUriString(),
                code.expires());
    }

    /** Another site's page cannot send this content type. */
    @PostMapping(path = SESSIONS, consumes = MediaType.APPLICATION_JSON_VALUE)
    @Operation(operationId = "openSession", summary = "Trades a link's code for a session cookie")
    @Takes(SignIn.Order.class)
    @SecurityRequirements
    SignIn.Opened open(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Sessions.Opened opened = sessions.open(
                requireNonNullElse(
                        Bodies.read(request.getInputStream(), SignIn.Order.class)
                                .code(),
                        ""),
                SessionCookie.of(request));
        Duration lifetime = Duration.between(Instant.now(), opened.answer().expires());
        response.setHeader(
                HttpHeaders.SET_COOKIE,
                SessionCookie.set(request, opened.cookie().value(), lifetime));
        return opened.answer();
    }

    @DeleteMapping(SESSIONS)
    @Operation(operationId = "closeSessions", summary = "Ends this session, or all the caller's")
    SignIn.Closed close(
            @AuthenticationPrincipal Caller caller,
            @RequestParam(defaultValue = "false") boolean all,
            HttpServletRequest request,
            HttpServletResponse response) {
        SignIn.Closed closed = sessions.close(caller, all);
        response.setHeader(HttpHeaders.SET_COOKIE, SessionCookie.set(request, "", Duration.ZERO));
        return closed;
    }
}
