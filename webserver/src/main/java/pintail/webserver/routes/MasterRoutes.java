package pintail.webserver.routes;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import pintail.frameworks.applications.Applications;
import pintail.frameworks.applications.Masters;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.Master;
import pintail.webserver.http.BearerToken;
import pintail.webserver.http.Bodies;
import pintail.webserver.http.RequestRates;
import pintail.webserver.openapi.Takes;

/** Routes that an application's master calls. Its token opens only these, and no other token opens them. */
@RestController
@RequestMapping("/api/v1/applications/{application}/master")
public class MasterRoutes {
    public static final String ALL = "/api/v1/applications/*/master/**";

    private final Masters masters;
    private final RequestRates rates;

    MasterRoutes(Applications applications, RequestRates rates) {
        this.rates = rates;
        this.masters = applications.masters();
    }

    private Masters.Session authenticate(String application, HttpServletRequest request) {
        Masters.Session session = masters.admit(
                application,
                BearerToken.in(request.getHeader(HttpHeaders.AUTHORIZATION)).orElse(""));
        rates.admit("the master of " + application);
        return session;
    }

    @PostMapping("/register")
    @Operation(operationId = "registerMaster", summary = "Registers a master, whose bearer token is its DUCC_APP_TOKEN")
    @Takes(Master.Contact.class)
    Master.Registration register(@PathVariable String application, HttpServletRequest request) throws IOException {
        return authenticate(application, request)
                .register(Bodies.readStrict(request.getInputStream(), Master.Contact.class));
    }

    @PostMapping("/allocate")
    @Operation(operationId = "allocateContainers", summary = "Takes a master's asks, and gives its news")
    @Takes(Master.Heartbeat.class)
    CompletableFuture<Master.Allocation> allocate(@PathVariable String application, HttpServletRequest request)
            throws IOException {
        return authenticate(application, request)
                .allocate(Bodies.readStrict(request.getInputStream(), Master.Heartbeat.class));
    }

    @PutMapping("/containers/{number}")
    @Operation(operationId = "launchContainer", summary = "Starts a program in a container; safe to repeat")
    @Takes(Master.Start.class)
    ContainerView launch(@PathVariable String application, @PathVariable int number, HttpServletRequest request)
            throws IOException {
        return authenticate(application, request)
                .launch(number, Bodies.readStrict(request.getInputStream(), Master.Start.class));
    }

    @DeleteMapping("/containers/{number}")
    @Operation(operationId = "stopContainer", summary = "Stops a container, or gives it back")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void stop(@PathVariable String application, @PathVariable int number, HttpServletRequest request) {
        authenticate(application, request).stop(number);
    }

    @PostMapping("/finish")
    @Operation(operationId = "finishApplication", summary = "Takes a master's last word")
    @Takes(Master.FinalReport.class)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void finish(@PathVariable String application, HttpServletRequest request) throws IOException {
        authenticate(application, request)
                .finish(Bodies.readStrict(request.getInputStream(), Master.FinalReport.class));
    }
}
