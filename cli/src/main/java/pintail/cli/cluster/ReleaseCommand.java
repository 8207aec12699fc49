package pintail.cli.cluster;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Output;
import pintail.cli.syntax.Syntax;
import pintail.client.Api;
import pintail.client.Request;
import pintail.protocol.WorkId;
import pintail.protocol.api.HeldView;
import pintail.protocol.service.ServiceName;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** {@code ducc release}: lists the work and services that are on hold after a restore, or lets them run. */
public final class ReleaseCommand implements Command {
    private static final Option<Boolean> ALL = Option.flag("--all", "Everything that is held");
    private static final Option<ServiceName> SERVICE =
            Option.of("--service", "NAME", "A service", ServiceName::new).repeated();
    private static final Option<WorkId> WORK = Option.of(
                    "--work", "ID", "A job or a schedule", text -> new WorkId(idOf(text)))
            .repeated();

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(ALL, WORK, SERVICE, Option.JSON), """
                ducc release
                ducc release --work 12 --service db
                ducc release --all

                For administrators. Alone, it lists what is held. First make sure that the cluster which was saved
                has stopped, and cancel what was cancelled since the backup.
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        boolean releases = arguments.has(ALL) || arguments.has(WORK) || arguments.has(SERVICE);
        Request request = releases
                ? Request.post(
                        "/held/release",
                        new HeldView.Release(arguments.has(ALL), arguments.all(WORK), arguments.all(SERVICE)))
                : Request.get("/held");
        HeldView view = Api.of(caller).send(request).as(HeldView.class);
        return Output.show(view, shown -> text(shown, releases ? " is released\n" : " is held\n"), arguments, caller);
    }

    private static long idOf(String text) {
        if (!text.matches("[0-9]{1,18}")) {
            throw Refusal.invalid("'" + Texts.oneLine(text) + "' is not the number of a work");
        }
        return Long.parseLong(text);
    }

    private static String text(HeldView view, String ending) {
        String lines = Stream.concat(
                        view.work().stream()
                                .map(work -> (work.schedule()
                                                ? "schedule"
                                                : work.kind().toString()) + " " + work.id() + " of " + work.user()),
                        view.services().stream().map(name -> "service " + name))
                .map(title -> title + ending)
                .collect(joining());
        return lines.isEmpty() ? "nothing is held\n" : lines;
    }
}
