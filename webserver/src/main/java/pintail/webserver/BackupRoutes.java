package pintail.webserver;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.store.Backups;

@RestController
class BackupRoutes {
    private final Backups backups;

    BackupRoutes(Backups backups) {
        this.backups = backups;
    }

    @GetMapping("/api/v1/backup")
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
