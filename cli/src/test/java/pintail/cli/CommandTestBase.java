package pintail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import pintail.cli.shell.Invoker;
import pintail.cli.shell.Terminal;
import pintail.protocol.Json;
import tools.jackson.databind.JsonNode;

/** Runs commands in this JVM, as a user whose home, folder and cluster belong to the test. */
@Timeout(60)
public abstract class CommandTestBase {
    public record Outcome(int exitCode, String out, String err) {
        /** Nothing on stdout, and one line on stderr. */
        public void assertFailed(int expectedCode, String... fragments) {
            assertThat(err).startsWith("ducc: ").hasLineCount(1).contains(fragments);
            assertThat(out).isEmpty();
            assertThat(exitCode).isEqualTo(expectedCode);
        }

        public JsonNode json() {
            return Json.MAPPER.readTree(out);
        }
    }

    @TempDir
    protected Path home;

    protected StandInHead head;
    protected final Map<String, String> environment = new TreeMap<>();
    protected final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    protected byte[] stdin = new byte[0];
    protected boolean onTerminal;

    @BeforeEach
    void startHead() throws IOException {
        head = new StandInHead(home.resolve("state"));
        environment.putAll(Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin", "DUCC_STATE", "state"));
    }

    @AfterEach
    void stopHead() throws IOException {
        head.close();
    }

    protected Outcome ducc(String... words) {
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        int exitCode = ducc(stdout, words);
        return new Outcome(exitCode, stdout.toString(UTF_8), stderr.toString(UTF_8));
    }

    protected int ducc(OutputStream stdout, String... words) {
        stderr.reset();
        Terminal terminal = new Terminal(new ByteArrayInputStream(stdin), stdout, stderr, false, onTerminal);
        return dispatch(
                List.of(words), new Invoker(environment, home, "0027", 4700, home.resolve("pintail"), terminal, null));
    }

    /** The tests of other modules override this, to reach their own commands. */
    protected int dispatch(List<String> words, Invoker caller) {
        Subcommand named = Subcommand.find(words.get(0), List.of(ClusterCommand.values()));
        return SubcommandRunner.run(named, words.subList(1, words.size()), caller);
    }

    protected JsonNode lastBody(String route) {
        List<StandInHead.Call> calls = head.calls(route);
        assertThat(calls).as(stderr.toString(UTF_8)).isNotEmpty();
        return calls.get(calls.size() - 1).body();
    }

    protected static JsonNode json(String text) {
        return Json.MAPPER.readTree(text);
    }
}
