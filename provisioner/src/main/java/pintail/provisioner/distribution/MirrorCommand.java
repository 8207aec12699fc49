package pintail.provisioner.distribution;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command {@code ducc provision mirror}, which copies another site's distribution. */
@Command(name = "mirror", description = "Copy another site's distribution, fetching only what has changed.")
final class MirrorCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "URL",
            description = "Where it is served, such as http://10.1.0.1:8080/distribution")
    private String url = "";

    @Parameters(index = "1", paramLabel = "DIR", description = "The copy to make or bring up to date")
    private Path folder = Path.of("");

    @Override
    public Integer call() throws IOException {
        new BuildReport(spec.commandLine().getOut(), spec.commandLine().getErr())
                .mirrored(url, Mirror.copy(ParentSite.at(url), folder));
        return 0;
    }
}
