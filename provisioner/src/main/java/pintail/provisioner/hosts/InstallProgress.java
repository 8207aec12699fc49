package pintail.provisioner.hosts;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import pintail.protocol.provision.HostView;
import pintail.protocol.provision.InstallStage;
import pintail.protocol.text.Texts;

/**
 * A host's way through its latest install.
 *
 * @param drained whether the provisioner drained its node, and so is to resume it
 * @param rebootDue whether the reboot command has yet to run to its end
 */
public record InstallProgress(List<HostView.Step> steps, String problem, boolean drained, boolean rebootDue) {
    public static InstallProgress from(InstallStage stage, Instant now) {
        return new InstallProgress(List.of(new HostView.Step(stage, now)), "", false, false);
    }

    public InstallStage stage() {
        return steps.get(steps.size() - 1).stage();
    }

    public Instant began() {
        return steps.get(0).at();
    }

    public Optional<Instant> reached(InstallStage stage) {
        return steps.stream()
                .filter(step -> step.stage() == stage)
                .map(HostView.Step::at)
                .findFirst();
    }

    /** Going back, as an install that starts again does, drops the steps that it undoes. */
    public InstallProgress to(InstallStage next, Instant now) {
        Stream<HostView.Step> kept = stage() == InstallStage.RUNNING
                ? Stream.empty()
                : steps.stream().filter(step -> step.stage().compareTo(next) < 0);
        return new InstallProgress(
                Stream.concat(kept, Stream.of(new HostView.Step(next, now))).toList(),
                "",
                drained && next != InstallStage.RUNNING,
                next == InstallStage.REBOOTING);
    }

    public InstallProgress withProblem(String text) {
        return new InstallProgress(steps, Texts.start(Texts.oneLine(text), 1000), drained, rebootDue);
    }

    public InstallProgress withDrained(boolean byProvisioner) {
        return new InstallProgress(steps, problem, byProvisioner, rebootDue);
    }

    public InstallProgress rebooted() {
        return new InstallProgress(steps, problem, drained, false);
    }
}
