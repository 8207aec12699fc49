package pintail.webserver.console;

import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import pintail.orchestrator.access.Caller;
import pintail.protocol.flex.FlexView;
import pintail.webserver.routes.FlexRoutes;

/** The page of the elastic YARN. */
@Controller
class YarnPages {
    private final FlexRoutes flex;

    YarnPages(FlexRoutes flex) {
        this.flex = flex;
    }

    @GetMapping("/yarn")
    String yarn(@AuthenticationPrincipal Caller caller, ListQuery query, Model model) {
        FlexView yarn = flex.view(caller);
        model.addAttribute("yarn", yarn).addAttribute("rows", query.page(yarn.tasks()));
        return "yarn";
    }
}
