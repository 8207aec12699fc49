package pintail.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;

/** What property tests share. */
public final class Generated {
    private Generated() {}

    /** Up to {@code most} of the pieces, run together: random letters would seldom reach a parser's rules. */
    public static Arbitrary<String> text(int most, String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(most).map(chosen -> String.join("", chosen));
    }

    public static Invoker caller(Path folder, Map<String, String> environment) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, false);
        return new Invoker(environment, folder, "0022", 4700, Path.of("/opt/pintail"), terminal);
    }
}
