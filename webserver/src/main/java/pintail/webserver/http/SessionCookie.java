package pintail.webserver.http;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import org.springframework.http.ResponseCookie;
import org.springframework.web.util.WebUtils;

/**
 * The cookie of a browser's session. It is named for the port, since browsers send a host's cookies to all its ports.
 */
public final class SessionCookie {
    private SessionCookie() {}

    public static Optional<String> of(HttpServletRequest request) {
        return Optional.ofNullable(WebUtils.getCookie(request, name(request))).map(Cookie::getValue);
    }

    /** The value of a Set-Cookie header. */
    public static String set(HttpServletRequest request, String value, Duration lifetime) {
        return ResponseCookie.from(name(request), value)
                .path("/")
                .httpOnly(true)
                .secure(request.isSecure())
                .sameSite("Lax")
                .maxAge(lifetime)
                .build()
                .toString();
    }

    private static String name(HttpServletRequest request) {
        return "pintail-" + request.getServerPort();
    }
}
