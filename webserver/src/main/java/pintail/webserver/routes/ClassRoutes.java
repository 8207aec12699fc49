package pintail.webserver.routes;

import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.classes.ClassesReloader;
import pintail.protocol.api.ClassesView;

/** Routes that list and reload the scheduling classes. */
@RestController
@RequestMapping("/api/v1/classes")
public class ClassRoutes {
    private final ClassesReloader classes;

    ClassRoutes(ClassesReloader classes) {
        this.classes = classes;
    }

    @GetMapping
    @Operation(operationId = "listClasses", summary = "Lists the scheduling classes in force")
    List<ClassesView.Entry> list() {
        return classes.view().classes();
    }

    @GetMapping("/status")
    @Operation(operationId = "getClassesStatus", summary = "Gives the classes with the state of their file")
    public ClassesView status() {
        return classes.view();
    }

    @PostMapping("/reload")
    @Operation(operationId = "reloadClasses", summary = "Reads the classes' file again")
    ClassesView reload(@AuthenticationPrincipal Caller caller) {
        return classes.reload(caller);
    }
}
