package pintail.webserver.filters;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.core.Ordered;
import pintail.protocol.text.Refusal;
import pintail.webserver.http.Problem;

/** Refuses every request, the health check too, while the head cannot be sure that it is the active one. */
public record LeaseExpiredFilter(Supplier<Optional<Refusal>> leaseCheck) implements Filter, Ordered {
    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Optional<Refusal> refusal = leaseCheck.get();
        if (refusal.isPresent()) {
            Problem.of(refusal.get()).writeTo((HttpServletResponse) response);
        } else {
            chain.doFilter(request, response);
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
