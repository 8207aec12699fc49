package pintail.orchestrator.map;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.service.ServiceName;
import pintail.protocol.work.FrameworkType;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Program;
import pintail.protocol.work.UserContext;

/**
 * What work runs, and where.
 *
 * @param program null for an unmanaged reservation, which only holds its share, and for a ping-only service
 * @param job null but for a job
 * @param instance null but for a service's instance
 * @param framework null but for a framework, whose shares each have a program of their own
 * @param attached whether a terminal feeds the program's stdin
 */
public record Task(
        @Nullable Program program,
        @Nullable JobSpec job,
        @Nullable Instance instance,
        @Nullable FrameworkType framework,
        boolean attached,
        UserContext context,
        String logParent) {

    public record Instance(ServiceName service, int number, InstanceSpec spec) {}

    /** The program as people read it: its arguments, or its shell text. */
    public List<String> command() {
        if (program instanceof Program.Shell shell) {
            return List.of(shell.text());
        }
        return program == null ? List.of() : program.arguments();
    }

    public Task with(UserContext changed) {
        return new Task(program, job, instance, framework, attached, changed, logParent);
    }

    public Task with(JobSpec changed) {
        return new Task(program, changed, instance, framework, attached, context, logParent);
    }
}
