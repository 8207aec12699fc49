package pintail.webserver;

import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import pintail.frameworks.flex.FlexController;
import pintail.orchestrator.access.Caller;
import pintail.protocol.flex.FlexAnswer;
import pintail.protocol.flex.FlexClientFiles;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexOrder;
import pintail.protocol.flex.FlexStart;
import pintail.protocol.flex.FlexTasks;
import pintail.protocol.flex.FlexView;

/** The elastic YARN: Myriad's routes as Myriad has them, and under {@code /api/v1/flex} what it kept in files. */
@RestController
@RequestMapping("/api")
public class FlexRoutes {
    private final FlexController flex;

    FlexRoutes(FlexController flex) {
        this.flex = flex;
    }

    @GetMapping("/v1/flex")
    public FlexView view(@AuthenticationPrincipal Caller caller) {
        return flex.view(caller);
    }

    @PutMapping("/v1/flex")
    @ResponseStatus(HttpStatus.ACCEPTED)
    FlexAnswer start(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return flex.start(caller, Bodies.strictly(body, FlexStart.class));
    }

    @PostMapping("/v1/flex/trust")
    FlexView trust(@AuthenticationPrincipal Caller caller) {
        return flex.trust(caller);
    }

    @GetMapping("/v1/flex/client")
    FlexClientFiles clientFiles() {
        return flex.clientFiles();
    }

    @PostMapping("/v1/flex/schedules")
    @ResponseStatus(HttpStatus.CREATED)
    FlexView.Schedule schedule(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return flex.schedule(caller, Bodies.strictly(body, FlexOrder.Timed.class));
    }

    @DeleteMapping("/v1/flex/schedules/{id}")
    FlexView.Schedule unschedule(@AuthenticationPrincipal Caller caller, @PathVariable int id) {
        return flex.unschedule(caller, id);
    }

    @PutMapping("/cluster/flexup")
    @ResponseStatus(HttpStatus.ACCEPTED)
    FlexAnswer up(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return flex.up(caller, Bodies.strictly(body, FlexOrder.class));
    }

    @PutMapping("/cluster/flexdown")
    @ResponseStatus(HttpStatus.ACCEPTED)
    FlexAnswer down(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return flex.down(caller, Bodies.strictly(body, FlexOrder.class));
    }

    @PutMapping("/cluster/flexupservice")
    @ResponseStatus(HttpStatus.ACCEPTED)
    FlexAnswer upHelper(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return flex.up(caller, Bodies.strictly(body, FlexOrder.Helper.class));
    }

    @PutMapping("/cluster/flexdownservice")
    @ResponseStatus(HttpStatus.ACCEPTED)
    FlexAnswer downHelper(@AuthenticationPrincipal Caller caller, InputStream body) throws IOException {
        return flex.down(caller, Bodies.strictly(body, FlexOrder.Helper.class));
    }

    @GetMapping("/state")
    FlexTasks state(@AuthenticationPrincipal Caller caller) {
        return flex.view(caller).state();
    }

    @GetMapping("/config")
    FlexConfig config() {
        return flex.config();
    }

    @PostMapping("/framework/shutdown/framework")
    FlexAnswer stop(@AuthenticationPrincipal Caller caller) {
        return flex.stop(caller);
    }
}
