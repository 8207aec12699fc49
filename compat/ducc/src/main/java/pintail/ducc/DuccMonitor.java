package pintail.ducc;

import java.util.List;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.DuccFlags;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.client.WorkApi;
import pintail.protocol.WorkId;

/** {@code ducc_monitor}: follows a job to its end. */
final class DuccMonitor implements DuccCommand {
    @Override
    public String summary() {
        return "Follow a job to its end";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(DuccCancel.ID, StatePrinter.QUIET, DuccFlags.TIMESTAMP);
    }

    @Override
    public String errorPrefix() {
        return "Cannot monitor: ";
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        WorkId id = DuccCommand.required(DuccCancel.ID, arguments);
        WorkApi works = WorkApi.of(caller);
        StatePrinter printer = new StatePrinter(DuccWorkType.JOB, id, arguments, caller);
        return DuccWorkType.JOB
                .find(id, works)
                .map(job -> printer.watch(job, works))
                .orElseGet(printer::notFound);
    }
}
