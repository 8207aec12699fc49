package pintail.webserver;

import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.classes.ClassesReloader;
import pintail.protocol.api.ClassesView;

/** The scheduling classes. */
@RestController
@RequestMapping("/api/v1/classes")
public class ClassRoutes {
    private final ClassesReloader classes;

    ClassRoutes(ClassesReloader classes) {
        this.classes = classes;
    }

    @GetMapping
    List<ClassesView.Entry> list() {
        return classes.view().classes();
    }

    @GetMapping("/status")
    public ClassesView status() {
        return classes.view();
    }

    @PostMapping("/reload")
    ClassesView reload(@AuthenticationPrincipal Caller caller) {
        return classes.reload(caller);
    }
}
