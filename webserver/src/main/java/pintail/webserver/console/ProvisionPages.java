package pintail.webserver.console;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import pintail.orchestrator.access.Caller;
import pintail.protocol.NodeName;
import pintail.protocol.provision.HostView;
import pintail.protocol.provision.InstallStage;
import pintail.provisioner.ProvisionController;

/** The pages of provisioned hosts and their installs. */
@Controller
class ProvisionPages {
    /** A page shows at most this many of a log's last lines. */
    private static final int LOG_LINES = 500;

    private final ProvisionController provision;

    ProvisionPages(ProvisionController provision) {
        this.provision = provision;
    }

    @GetMapping("/provisioning")
    String hosts(@AuthenticationPrincipal Caller caller, ListQuery query, Model model) {
        ProvisionController.Overview overview = provision.overview(caller);
        model.addAttribute("provision", overview.view())
                .addAttribute("attributes", overview.attributes())
                .addAttribute("stages", InstallStage.values());
        model.addAttribute(
                "rows",
                query.page(overview.hosts().stream()
                        .filter(host -> query.matchesState(host.stage())
                                && query.matchesSearch(
                                        host.name(),
                                        host.mac(),
                                        host.address(),
                                        host.place().appliance()))
                        .sorted(Comparator.comparing(HostView::place))
                        .toList()));
        return "provisioning";
    }

    @GetMapping("/provisioning/{name}")
    String host(@AuthenticationPrincipal Caller caller, @PathVariable String name, Model model) throws IOException {
        model.addAttribute("host", provision.host(caller, new NodeName(name)));
        List<String> lines = provision.log(caller, new NodeName(name)).lines().toList();
        int earlier = Math.max(0, lines.size() - LOG_LINES);
        model.addAttribute("hasNode", provision.hasNode(new NodeName(name)))
                .addAttribute("latest", lines.isEmpty() ? "" : lines.get(lines.size() - 1))
                .addAttribute("earlier", earlier)
                .addAttribute("log", String.join("\n", lines.subList(earlier, lines.size())));
        return "provisioning-host";
    }
}
