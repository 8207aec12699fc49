package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import pintail.system.support.Extended;
import pintail.system.support.Installation;
import pintail.system.support.Needs;
import pintail.system.support.Sandbox;
import pintail.system.support.Shell;

/** The commands that the README and the manual begin with, as they are printed there. */
@Extended
class QuickStartIT {
    private static final Pattern COMMANDS = Pattern.compile("(?s)```sh\n(.*?)```");

    @Test
    void theReadmeGetsANewUserToResults() throws IOException {
        List<String> blocks = commandsOf("README.md");
        String script = (blocks.get(0) + blocks.get(1)).replaceFirst("(?m)^mvn verify.*", "");
        try (Sandbox sandbox = new Sandbox()) {
            assertThat(run(sandbox.shell().in(Installation.shared()), script))
                    .contains("The console is at", "  /usr/bin/sha256sum\n", "Linux\n", "Pintail is down");
        }
    }

    @Test
    void theArchiveInstallsAsTheManualSays() throws IOException {
        Needs.program("man");
        try (Sandbox sandbox = new Sandbox()) {
            Shell me = sandbox.shell().with("PATH", "/usr/bin:/bin");
            Files.copy(
                    Installation.archive(),
                    me.folder().resolve(Installation.archive().getFileName()));

            String script = String.join("", commandsOf("duccbook/install.md"));

            assertThat(run(me, script + "complete -p ducc"))
                    .contains("The console is at", "100: 2 2 5 5\n", "Pintail is down", "--pipelines", "complete -");
        }
    }

    @Test
    void theAdministratorsPagesBeginWithCommandsThatWork() throws IOException {
        Needs.program("python3");
        Needs.program("curl");
        try (Sandbox sandbox = new Sandbox()) {
            Shell me = sandbox.shell();
            assertThat(run(me, firstOf("cluster"))).contains("n2", "Pintail is down");
            me.ducc("up").succeeded();
            assertThat(run(me, firstOf("services"))).contains("Available");
            assertThat(run(me, firstOf("backup"))).contains("Saved the cluster", "Restored");
        }
    }

    private static String firstOf(String page) throws IOException {
        return commandsOf("duccbook/" + page + ".md").get(0);
    }

    private static List<String> commandsOf(String page) throws IOException {
        return COMMANDS.matcher(Files.readString(Path.of("..", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static String run(Shell shell, String script) {
        return shell.bash("set -e\n" + script).succeeded().out();
    }
}
