package pintail.cli.access;

import java.util.List;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.client.Api;
import pintail.client.ClusterApi;
import pintail.client.Request;
import pintail.protocol.Json;
import pintail.protocol.api.SignIn;
import pintail.protocol.units.Counts;

/** {@code ducc web}: prints a one-time link that signs a browser in, or signs the caller's browsers out. */
public final class WebCommand implements Command {
    private static final Option<Boolean> SIGN_OUT = Option.flag("--sign-out", "Sign all your browsers out instead");

    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(SIGN_OUT, Option.JSON), """
                ducc web
                ducc web --sign-out
                """);
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        Api api = Api.of(caller);
        Terminal terminal = caller.terminal();
        boolean json = arguments.has(Option.JSON);
        if (arguments.has(SIGN_OUT)) {
            SignIn.Closed closed =
                    api.send(Request.delete("/sessions").with("all", true)).as(SignIn.Closed.class);
            terminal.println(json ? Json.write(closed) : "Signed " + Counts.of(closed.sessions(), "browser") + " out.");
            return Exit.OK;
        }
        SignIn.Link link = new ClusterApi(api).signInLink();
        terminal.println(json ? Json.write(link) : link.url());
        if (!json) {
            terminal.note(
                    "Open this link within five minutes. It signs one browser in as you, so keep it to yourself.");
        }
        return Exit.OK;
    }
}
