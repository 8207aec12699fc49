package pintail.ducc;

import java.util.List;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.DuccFlags;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.client.WorkApi;
import pintail.protocol.WorkId;

/** {@code ducc_monitor}. */
final class JobMonitor implements DuccCommand {
    @Override
    public String summary() {
        return "Follow a job to its end";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(Cancel.ID, Monitor.QUIET, DuccFlags.TIMESTAMP);
    }

    @Override
    public String errorPrefix() {
        return "Cannot monitor: ";
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        WorkId id = DuccCommand.required(Cancel.ID, arguments);
        WorkApi works = WorkApi.of(caller);
        Monitor monitor = new Monitor(DuccWorkType.JOB, id, arguments, caller);
        return DuccWorkType.JOB
                .find(id, works)
                .map(job -> monitor.watch(job, works))
                .orElseGet(monitor::notFound);
    }
}
