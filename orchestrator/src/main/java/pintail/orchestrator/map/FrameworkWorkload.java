package pintail.orchestrator.map;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Secret;
import pintail.protocol.node.Launch;
import pintail.protocol.work.FrameworkType;
import pintail.protocol.work.Program;
import pintail.protocol.work.WorkKind;
import pintail.resourcemanager.view.Demand;

/** A framework: an outside scheduler that asks for shares of its own sizes, and says what runs in each. */
public record FrameworkWorkload(FrameworkType type) implements Workload {
    @Override
    public WorkKind kind() {
        return WorkKind.FRAMEWORK;
    }

    @Override
    public @Nullable Program program() {
        return null;
    }

    @Override
    public Launch.Payload payload(WorkStatus status, WorkProcess process, Supplier<Secret> credential) {
        FrameworkLaunch launch =
                requireNonNull(requireNonNull(process.frameworkShare()).launch());
        return new Launch.FrameworkProgram(launch.program(), launch.fetches());
    }

    @Override
    public Demand.ProcessCounts counts(SchedulingSpec.Processes limits, JobProgress progress) {
        return Demand.ProcessCounts.FRAMEWORK;
    }

    @Override
    public OnProcessEnd onProcessEnd() {
        return OnProcessEnd.TELL_FRAMEWORK;
    }

    /** An application ends, as a job does. What the others launch is always new, also to a pool that has expired. */
    @Override
    public boolean endless() {
        return type != FrameworkType.APPLICATION;
    }

    @Override
    public boolean drainsAtEnd() {
        return false;
    }
}
