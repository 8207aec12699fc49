package pintail.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;

/** Invokers for tests that run no whole command. */
public final class Invokers {
    private Invokers() {}

    /** One with no input, whose output is dropped. */
    public static Invoker silent(Path folder, Map<String, String> environment) {
        OutputStream nowhere = OutputStream.nullOutputStream();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), nowhere, nowhere, false, false);
        return new Invoker(environment, folder, "0022", 4700, Path.of("/opt/pintail"), terminal, null);
    }
}
