package pintail.webserver.routes;

import io.swagger.v3.oas.annotations.Operation;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.backup.Backups;
import pintail.protocol.api.HeldView;
import pintail.servicesmanager.RestoreHolds;
import pintail.servicesmanager.ServiceController;
import pintail.webserver.http.Bodies;
import pintail.webserver.openapi.Answers;
import pintail.webserver.openapi.Takes;

/** Routes that download a backup, and release the work and services that a restore holds back. */
@RestController
class BackupRoutes {
    private final Backups backups;
    private final RestoreHolds holds;

    BackupRoutes(Backups backups, ServiceController services) {
        this.backups = backups;
        this.holds = services.holds();
    }

    @GetMapping("/api/v1/held")
    @Operation(operationId = "getHeld", summary = "Lists the work and the services that a restore holds back")
    HeldView held(@AuthenticationPrincipal Caller caller) {
        return holds.list(caller);
    }

    @PostMapping("/api/v1/held/release")
    @Operation(operationId = "releaseHeld", summary = "Lets restored work and services run")
    @Takes(HeldView.Release.class)
    HeldView release(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return holds.release(caller, Bodies.readStrict(body, HeldView.Release.class));
    }

    @GetMapping("/api/v1/backup")
    @Operation(operationId = "getBackup", summary = "Gives a backup of the cluster")
    @Answers(mediaType = "application/zip", type = byte[].class)
    void backup(@AuthenticationPrincipal Caller caller, HttpServletResponse response) throws IOException {
        response.setContentType("application/zip");
        try {
            backups.write(caller, response.getOutputStream());
        } catch (IOException | RuntimeException failure) {
            if (!response.isCommitted()) {
                response.resetBuffer();
            }
            throw failure;
        }
    }
}
