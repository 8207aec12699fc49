package pintail.webserver.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import pintail.orchestrator.access.Caller;
import pintail.protocol.provision.HostView;
import pintail.protocol.provision.InstallStage;
import pintail.webserver.ProvisionRoutes;

@Controller
class ProvisionPages {
    /** A live page carries no more than this of the end of a log. */
    private static final int LOG_LINES = 500;

    private final ProvisionRoutes provision;

    ProvisionPages(ProvisionRoutes provision) {
        this.provision = provision;
    }

    @GetMapping("/provisioning")
    String hosts(@AuthenticationPrincipal Caller caller, Sifting sifting, Model model) {
        model.addAttribute("provision", provision.view(caller))
                .addAttribute("attributes", provision.attributes(caller))
                .addAttribute("stages", InstallStage.values());
        List<HostView> hosts = Rows.all((last, limit) ->
                provision.hosts(caller, last.map(host -> host.name().value()).orElse(null), limit));
        model.addAttribute(
                "rows",
                sifting.page(hosts.stream()
                        .filter(host -> sifting.admits(host.stage())
                                && sifting.finds(host.name(), host.mac(), host.address(), host.appliance()))
                        .sorted(Comparator.comparing(HostView::appliance)
                                .thenComparing(HostView::cabinet)
                                .thenComparing(HostView::rank))
                        .toList()));
        return "provisioning";
    }

    @GetMapping("/provisioning/{name}")
    String host(@AuthenticationPrincipal Caller caller, @PathVariable String name, Model model) throws IOException {
        model.addAttribute("host", provision.host(caller, name));
        List<String> lines = new String(
                        requireNonNull(provision.log(caller, name).getBody()), UTF_8)
                .lines()
                .toList();
        int earlier = Math.max(0, lines.size() - LOG_LINES);
        model.addAttribute("earlier", earlier)
                .addAttribute("log", String.join("\n", lines.subList(earlier, lines.size())));
        return "provisioning-host";
    }
}
