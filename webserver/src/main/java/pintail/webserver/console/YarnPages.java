package pintail.webserver.console;

import org.springframework.security.core.annotation.AuthenticationPrincipal;
import pintail.orchestrator.access.Caller;
import org.springframework.stereotype.Controller;
import pintail.webserver.FlexRoutes;
import pintail.protocol.flex.FlexView;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.ui.Model;

@Controller
class YarnPages {
    private final FlexRoutes flex;

    YarnPages(FlexRoutes flex) {
        this.flex = flex;
    }

    @GetMapping("/yarn")
    String yarn(@AuthenticationPrincipal Caller caller, Sifting sifting, Model model) {
        FlexView yarn = flex.view(caller);
        model.addAttribute("yarn", yarn).addAttribute("rows", sifting.page(yarn.tasks()));
        return "yarn";
    }
}
