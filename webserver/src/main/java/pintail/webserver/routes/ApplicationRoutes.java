package pintail.webserver.routes;

import io.swagger.v3.oas.annotations.Operation;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import pintail.frameworks.applications.Applications;
import pintail.orchestrator.access.Caller;
import pintail.protocol.applications.ApplicationRequest;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.NewApplication;
import pintail.webserver.http.Bodies;
import pintail.webserver.http.Pagination;
import pintail.webserver.openapi.Answers;
import pintail.webserver.openapi.Takes;

/** Routes that submit, watch and kill applications. */
@RestController
@RequestMapping("/api/v1/applications")
class ApplicationRoutes {
    private final Applications applications;

    ApplicationRoutes(Applications applications) {
        this.applications = applications;
    }

    @PostMapping
    @Operation(operationId = "createApplication", summary = "Gives a new application's id, and the largest share")
    @Answers(status = HttpStatus.CREATED, type = NewApplication.class)
    ResponseEntity<NewApplication> create(@AuthenticationPrincipal Caller caller) {
        NewApplication created = applications.create(caller);
        return ResponseEntity.created(URI.create("/api/v1/applications/" + created.id()))
                .body(created);
    }

    @GetMapping
    @Operation(
            operationId = "listApplications",
            summary = "Lists the caller's applications or everyone's, newest first")
    ResponseEntity<List<ApplicationView>> list(
            @AuthenticationPrincipal Caller caller,
            @RequestParam(defaultValue = "false") boolean all,
            @RequestParam(required = false) @Nullable String before,
            @RequestParam(defaultValue = "100") int limit) {
        return Pagination.of(
                limit, count -> applications.catalog().list(caller, all, before, count), "before", ApplicationView::id);
    }

    @PutMapping("/{application}")
    @Operation(operationId = "submitApplication", summary = "Submits an application; safe to repeat")
    @Takes(ApplicationRequest.class)
    ApplicationView submit(@AuthenticationPrincipal Caller caller, @PathVariable String application, InputStream body)
            throws IOException {
        return applications.submit(caller, application, Bodies.readStrict(body, ApplicationRequest.class));
    }

    @GetMapping("/{application}")
    @Operation(operationId = "getApplication", summary = "Gives one application, by its id or its work's")
    ApplicationView status(@AuthenticationPrincipal Caller caller, @PathVariable String application) {
        return applications.catalog().view(application, caller);
    }

    @DeleteMapping("/{application}")
    @Operation(operationId = "killApplication", summary = "Kills an application")
    ApplicationView kill(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String application,
            @RequestParam(required = false) @Nullable String reason) {
        return applications.kill(caller, application, reason);
    }
}
