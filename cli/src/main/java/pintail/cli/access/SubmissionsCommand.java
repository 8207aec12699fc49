package pintail.cli.access;

import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.cli.syntax.Verb;
import pintail.client.Api;
import pintail.client.Request;
import pintail.protocol.Json;
import pintail.protocol.api.SubmissionsView;

/** {@code ducc submissions}: shows whether the head accepts new work, and blocks or unblocks it. */
public final class SubmissionsCommand implements Command {
    private static final Option<String> REASON = Option.text("--reason", "TEXT", "What those who submit are told");

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(Option.JSON), """
                ducc submissions block --reason 'upgrade at noon'
                ducc submissions unblock

                A block refuses everyone's submissions and retries, administrators' too, and skips the runs of schedules.
                Work that was accepted goes on.
                """);
    }

    @Override
    public List<Verb> verbs() {
        return List.of(
                new Verb("status", "Say whether new work is accepted", syntax(), this::run),
                new Verb(
                        "block",
                        "Refuse new work (administrators)",
                        syntax().with(List.of(REASON)),
                        (arguments, caller) -> show(
                                Request.put(
                                        "/submissions/block",
                                        new SubmissionsView.Order(
                                                arguments.get(REASON).orElse(null))),
                                arguments,
                                caller)),
                new Verb(
                        "unblock",
                        "Accept new work again (administrators)",
                        syntax(),
                        (arguments, caller) -> show(Request.delete("/submissions/block"), arguments, caller)));
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        return show(Request.get("/submissions"), arguments, caller);
    }

    private static int show(Request request, Arguments arguments, Invoker caller) {
        SubmissionsView state = Api.of(caller).send(request).as(SubmissionsView.class);
        caller.terminal().println(arguments.has(Option.JSON) ? Json.write(state) : state.sentence());
        return Exit.OK;
    }
}
