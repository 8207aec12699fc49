package pintail.system.uima;

import java.nio.file.Files;
import java.nio.file.Path;
import pintail.system.support.Needs;
import pintail.system.support.Shell;

/** {@code examples/uima}, set up once in the home of a sandbox. */
record UimaExample(Shell shell) {
    static UimaExample in(Shell home) {
        Needs.program("mvn");
        Path folder = home.folder().resolve("uima-example");
        if (!Files.exists(folder.resolve("documents"))) {
            home.with("FROM", home.installation().toString())
                    .bash("cp -r \"$FROM/examples/uima\" uima-example && uima-example/setup")
                    .succeeded();
        }
        return new UimaExample(home.in(folder));
    }

    Path lib() {
        return shell.folder().resolve("lib");
    }
}
