package pintail.cli.provision;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.cli.shell.Terminal;
import pintail.client.Api;
import pintail.client.Deadline;
import pintail.client.Failure;
import pintail.client.ProvisionApi;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.provision.BootAction;
import pintail.protocol.provision.HostView;
import pintail.protocol.provision.InstallStage;

/** Polls hosts that are being installed, and prints each change of their stage. */
final class HostWatch {
    static final Duration POLL = Duration.ofMillis(500);

    private final Map<NodeName, HostView> last = new LinkedHashMap<>();
    private final ProvisionApi api;
    private final Terminal terminal;
    private final boolean json;
    private String lastProblem = "";

    HostWatch(ProvisionApi api, Terminal terminal, boolean json) {
        this.api = api;
        this.terminal = terminal;
        this.json = json;
    }

    void update(HostView host) {
        HostView before = last.put(host.name(), host);
        if (before == null || !HostText.line(before).equals(HostText.line(host))) {
            terminal.println(json ? Json.write(host) : HostText.line(host));
        }
    }

    /** One that was removed meanwhile is dropped. */
    void refresh() {
        String problem = api.view().problem();
        if (!problem.isEmpty() && !problem.equals(lastProblem)) {
            terminal.warn(problem);
        }
        lastProblem = problem;
        for (HostView host : unfinished()) {
            Api.ifFound(() -> api.host(host.name())).ifPresentOrElse(this::update, () -> last.remove(host.name()));
        }
    }

    /** Returns once all are running, and fails if one was called off or removed. */
    void awaitInstalls() {
        int watched = last.size();
        while (!unfinished().isEmpty()) {
            Deadline.pause(POLL);
            refresh();
        }
        if (last.size() < watched || !last.values().stream().allMatch(HostWatch::wasInstalled)) {
            throw Failure.failed("an install was called off");
        }
    }

    private static boolean wasInstalled(HostView host) {
        return host.install().steps().stream().anyMatch(step -> step.stage() == InstallStage.INSTALLING);
    }

    private List<HostView> unfinished() {
        return last.values().stream()
                .filter(host -> host.stage() != InstallStage.RUNNING
                        && !(host.stage() == InstallStage.DISCOVERED && host.boot() == BootAction.OS))
                .toList();
    }
}
