package pintail.ducc;

import java.util.ArrayList;
import java.util.List;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.DuccFlags;
import pintail.cli.submit.WorkRequest;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.options.OptionGroup;
import pintail.protocol.options.WorkOption;
import pintail.protocol.work.WorkKind;

/** {@code ducc_process_submit}. */
final class ProcessSubmit implements DuccCommand {
    @Override
    public String summary() {
        return "Run a program in a managed reservation";
    }

    @Override
    public List<Option<?>> options() {
        List<Option<?>> all = new ArrayList<>(List.of(Requests.EXECUTABLE, Requests.EXECUTABLE_ARGS));
        all.addAll(Requests.options(
                Requests.in(OptionGroup.DUCC_PLACEMENT, OptionGroup.DUCC_PROGRAM, OptionGroup.DUCC_WORK),
                Requests.STEERING));
        all.add(DuccFlags.ATTACH_CONSOLE);
        return all;
    }

    @Override
    public int run(Arguments given, Invoker caller) {
        Arguments arguments = DuccFlags.withImplied(given, caller.terminal());
        WorkRequest request = Requests.request(arguments, caller)
                .withDefault(WorkOption.MEMORY, WorkRequest.DUCC_MEMORY)
                .forNew(WorkKind.RESERVATION, Requests.command(arguments));
        return new Submission(DuccWorkType.MANAGED_RESERVATION, request, arguments, caller).run("ducc_process_submit");
    }
}
