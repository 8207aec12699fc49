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
import pintail.client.Credentials;
import pintail.protocol.Json;

/** {@code ducc token}: prints the caller's bearer token. {@link TokenVerbs} manages named tokens. */
public final class TokenCommand implements Command {
    @Override
    public Syntax syntax() {
        return new Syntax(Syntax.Operands.NONE, List.of(Option.JSON), """
                export DUCC_TOKEN=$(ducc token)
                echo "Authorization: Bearer $(ducc token)" | curl -H @- http://127.0.0.1:42133/api/v1/work
                """);
    }

    @Override
    public List<Verb> verbs() {
        return TokenVerbs.all();
    }

    @Override
    public int run(Arguments arguments, Invoker caller) {
        Credentials credentials = Api.of(caller).credentials();
        caller.terminal()
                .println(
                        arguments.has(Option.JSON)
                                ? Json.write(credentials)
                                : credentials.token().value());
        return Exit.OK;
    }
}
