package pintail.webserver;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;
import org.springframework.web.filter.OncePerRequestFilter;
import pintail.orchestrator.access.Authenticator;
import pintail.orchestrator.access.Call;
import pintail.orchestrator.access.Caller;
import pintail.protocol.Refusal;
import pintail.protocol.UserName;
import pintail.protocol.api.Headers;

/** Makes the holder of a request's bearer token its principal, or the user for whom they act. */
final class BearerFilter extends OncePerRequestFilter {
    private static final String SCHEME = "Bearer ";
    /** The POSTs that a command sends over and over while it follows work. */
    private static final Pattern FOLLOWING = Pattern.compile("POST /api/v1/work/\\w+/(logs|input)");

    private final Authenticator authenticator;

    BearerFilter(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        try {
            callerOf(request).ifPresent(caller -> {
                SecurityContext context = SecurityContextHolder.createEmptyContext();
                context.setAuthentication(new PreAuthenticatedAuthenticationToken(caller, "", List.of()));
                SecurityContextHolder.setContext(context);
            });
        } catch (Refusal refusal) {
            Problem.of(refusal).writeTo(response);
            return;
        }
        chain.doFilter(request, response);
    }

    private Optional<Caller> callerOf(HttpServletRequest request) {
        String line = request.getMethod() + " " + request.getRequestURI();
        Call call = new Call(
                line,
                request.getMethod().equals("GET") || FOLLOWING.matcher(line).matches());
        String other = request.getHeader(Headers.ACT_AS);
        return tokenIn(request.getHeader(HttpHeaders.AUTHORIZATION))
                .flatMap(token -> authenticator.authenticate(token, call))
                .map(caller -> other == null ? caller : authenticator.actFor(caller, new UserName(other)));
    }

    static Optional<String> tokenIn(@Nullable String header) {
        return Optional.ofNullable(header)
                .filter(given -> given.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(given -> given.substring(SCHEME.length()).strip());
    }
}
