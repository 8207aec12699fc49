package pintail.ducc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import pintail.cli.CommandTestBase;
import pintail.cli.StandInHead.Answer;
import pintail.cli.shell.Invoker;
import pintail.client.LocalHost;
import pintail.protocol.files.LogPage;
import pintail.protocol.text.QuotedList;
import tools.jackson.databind.node.ObjectNode;

/** Runs DUCC's commands, of which none may write to stderr. */
abstract class DuccTestBase extends CommandTestBase {
    static final String LOCATION = "id:12 location:4700@" + LocalHost.name();

    @Override
    protected int dispatch(List<String> words, Invoker caller) {
        return UserCommands.has(words.get(0))
                ? UserCommands.run(words.get(0), words.subList(1, words.size()), caller)
                : super.dispatch(words, caller);
    }

    /** {@code line} is split as one of DUCC's lists. */
    void assertPrints(String line, int exitCode, String... lines) {
        assertThat(run(line))
                .isEqualTo(new Outcome(
                        exitCode, Arrays.stream(lines).map(text -> text + "\n").collect(joining()), ""));
    }

    void assertRefused(String line, String... fragments) {
        Outcome outcome = run(line);
        assertThat(outcome.out()).hasLineCount(1).containsSubsequence(fragments);
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.exitCode()).isEqualTo(1);
    }

    Outcome run(String line) {
        return ducc(QuotedList.split(line).toArray(String[]::new));
    }

    /** Holds the last request, less what every one has, against JSON with ' for " and ~ for the home folder. */
    void assertSent(String route, String expected) {
        ObjectNode body = ((ObjectNode) lastBody(route)).deepCopy();
        body.remove(List.of("inherited_env", "umask", "folder_proof", "submitter_pid"));
        body.remove(body.path("working_directory").asString("").equals(home.toString()) ? "working_directory" : "");
        body.remove(body.path("description").asString("").equals("[Empty Description]") ? "description" : "");
        assertThat(body).isEqualTo(json(expected.replace('\'', '"').replace("~", home.toString())));
    }

    static Answer log(String... filesAndTexts) {
        List<LogPage.Chunk> chunks = new ArrayList<>();
        for (int i = 0; i < filesAndTexts.length; i += 2) {
            chunks.add(new LogPage.Chunk(
                    filesAndTexts[i], Base64.getEncoder().encodeToString(filesAndTexts[i + 1].getBytes(UTF_8)), 0, 1));
        }
        return Answer.ok(new LogPage(chunks, false));
    }
}
