package pintail.webserver;

import jakarta.servlet.DispatcherType;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import pintail.orchestrator.access.Authenticator;
import pintail.protocol.Json;
import pintail.webserver.openapi.OpenApiSetup;
import tools.jackson.databind.json.JsonMapper;

/** The routes, and the rule that each of them but the health check wants a token. */
@Configuration(proxyBeanMethods = false)
@Import({
    WorkRoutes.class,
    WorkFileRoutes.class,
    NodeRoutes.class,
    JoinRoutes.class,
    PoolRoutes.class,
    UsageRoutes.class,
    ServiceRoutes.class,
    ClusterRoutes.class,
    DaemonRoutes.class,
    EventRoutes.class,
    BackupRoutes.class,
    AccessRoutes.class,
    OpenApiSetup.class,
    ErrorRoute.class,
    Problems.class
})
public class WebServer {
    @Bean
    JsonMapper jsonMapper() {
        return Json.MAPPER;
    }

    @Bean
    RequestRejectedHandler malformedRequests() {
        return (request, response, rejected) -> Problem.of(
                        HttpStatus.BAD_REQUEST, String.valueOf(rejected.getMessage()))
                .writeTo(response);
    }

    @Bean
    SecurityFilterChain tokensEverywhere(HttpSecurity http, Authenticator authenticator) {
        // No cookie is ever accepted, so there is no request to forge.
        return http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .addFilterBefore(new BearerFilter(authenticator), AnonymousAuthenticationFilter.class)
                .authorizeHttpRequests(
                        routes -> routes.dispatcherTypeMatchers(DispatcherType.ASYNC, DispatcherType.ERROR)
                                .permitAll()
                                .requestMatchers("/actuator/health", JoinRoutes.JOIN)
                                .permitAll()
                                .anyRequest()
                                .authenticated())
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, failure) -> {
                    response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                    Problem.of(
                                    HttpStatus.UNAUTHORIZED,
                                    "the token is missing, wrong, expired or revoked: `ducc token` prints one")
                            .writeTo(response);
                }))
                .build();
    }
}
