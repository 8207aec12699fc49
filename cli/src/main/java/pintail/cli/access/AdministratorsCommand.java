package pintail.cli.access;

import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Table;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Api;
import pintail.client.Request;
import pintail.protocol.Json;
import pintail.protocol.api.AdministratorsView;

/** {@code ducc administrators}: lists the cluster's administrators, and the bad lines of their file. */
public final class AdministratorsCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(Option.JSON), """
                echo ann >> "$DUCC_STATE/ducc.administrators" && ducc administrators

                The file has one login a line, and a change applies at once. This exits 1 if a line is bad.
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        AdministratorsView view =
                Api.of(caller).send(Request.get("/administrators")).as(AdministratorsView.class);
        Table table = new Table().row("USER", "SOURCE");
        view.always().forEach(user -> table.row(user, "always"));
        view.listed().forEach(user -> table.row(user, view.file()));
        caller.terminal().print(arguments.has(Option.JSON) ? Json.write(view) + "\n" : table.toString());
        view.problems().forEach(caller.terminal()::warn);
        return view.problems().isEmpty() ? Exit.OK : Exit.FAILED;
    }
}
