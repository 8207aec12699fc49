package pintail.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.cli.CommandTestBase;
import pintail.cli.StandInHead.Answer;
import pintail.cli.shell.Exit;
import pintail.client.Works;
import pintail.protocol.text.QuotedList;
import pintail.protocol.work.Completion;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SpecificationFileTest extends CommandTestBase {
    private static final String SPECIFICATION = """
            range 1-3
            # a comment
            description : ${GREETING} in ${DUCC_HOME} on ${os.name}, ${UNDEFINED}
            process_memory_size = 2\s\s
            process_thread_count=3
            min-processes = 2
            stream
            ready = No
            log_directory = logs
            working_directory = state
            environment = A="b c" 'D=it"s' \\
                GREET*
            command = echo 'one word'
            """;

    @BeforeEach
    void acceptWork() {
        head.on("POST /work", Answer.ok(Works.job().ended(Completion.Error, "")));
        environment.put("GREETING", "$1 ${HOME}");
    }

    private Outcome submit(String text, String... more) throws IOException {
        Files.writeString(home.resolve("a.job"), text);
        return ducc(Stream.concat(Stream.of("submit", "-f", "a.job"), Stream.of(more))
                .toArray(String[]::new));
    }

    private JsonNode sentOptions() {
        return ((ObjectNode) lastBody("POST /work"))
                .without(List.of("inherited_env", "umask", "folder_proof", "submitter_pid", "kind"));
    }

    @Test
    void followsDuccsRules() throws IOException {
        assertThat(submit(SPECIFICATION).err()).isEqualTo("WARN: undefined placeholder ${UNDEFINED} not replaced\n");

        assertThat(sentOptions()).isEqualTo(json("""
                {"range": "1-3", "description": "$1 ${HOME} in %1$s/pintail on Linux, ${UNDEFINED}",
                 "process_memory_size": "2", "process_pipeline_count": "3", "min_processes": "2", "stream": true,
                 "working_directory": "%1$s/state", "log_directory": "%1$s/state/logs",
                 "env": {"A": "b c", "D": "it\\"s", "GREETING": "$1 ${HOME}"}, "command": ["echo", "one word"]}
                """.formatted(home)));
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() throws IOException {
        submit(SPECIFICATION);
        JsonNode clean = sentOptions();

        assertThat(submit("\uFEFF" + SPECIFICATION.strip().replace("\n", "\r\n"))
                        .exitCode())
                .isZero();
        assertThat(sentOptions()).isEqualTo(clean);
    }

    @Test
    void theCommandLineReplacesWholeValuesUnderEitherName() throws IOException {
        submit(SPECIFICATION, "--memory", "64M", "--env", "Z=1", "true");

        JsonNode sent = sentOptions();
        assertThat(sent.has("process_memory_size")).isFalse();
        assertThat(sent.get("memory").stringValue()).isEqualTo("64M");
        assertThat(sent.get("env")).isEqualTo(json("{\"Z\": \"1\"}"));
        assertThat(sent.get("command")).isEqualTo(json("[\"true\"]"));
    }

    @Test
    void aColumnSeparatorKeepsOnlyTheBlanksThatAreEscaped() throws IOException {
        submit("range=1-2\ncolsep = \\t  \r\n", "true");
        assertThat(sentOptions().get("colsep").stringValue()).isEqualTo("\t");

        submit("range=1-2\ncolsep = ,\\ \n", "true");
        assertThat(sentOptions().get("colsep").stringValue()).isEqualTo(", ");
    }

    @Test
    void whatLooksLikeACommentStaysInItsValueWithAWarning() throws IOException {
        assertThat(submit("range=1-2\ndescription = run #7  # checked\n", "true")
                        .err())
                .contains("a.job: description: the # is part of the value");
        assertThat(sentOptions().get("description").stringValue()).isEqualTo("run #7  # checked");

        assertThat(submit("range=1-2\ndescription = run #7\n", "true").err()).doesNotContain("WARN");
    }

    @Test
    void aKeyInCapitalsIsShownAsItShouldBe() throws IOException {
        submit("RANGE=1-2", "true").assertFailed(Exit.USAGE, "unknown key 'RANGE': did you mean range?");
    }

    @Test
    void anEmptyFileIsNamed() throws IOException {
        assertThat(submit("\r\n").err()).containsSubsequence("a.job is empty", "the program is missing");
    }

    @Test
    void aFileCanAskToWait() throws IOException {
        assertThat(submit("range=1-2\nwait_for_completion", "true").exitCode()).isEqualTo(Exit.FAILED);
        assertThat(submit("range=1-2\nwait_for_completion=f", "true").exitCode())
                .isZero();
    }

    @Test
    void aBadFileIsNamedWithItsFault() throws IOException {
        submit("process_memory_sise=1").assertFailed(Exit.USAGE, "a.job", "did you mean process_memory_size?");
        submit("memory=lots").assertFailed(Exit.USAGE, "a.job: memory: 'lots' is not a size");
        submit("memory=1G\nprocess_memory_size=2").assertFailed(Exit.USAGE, "another name");
        submit("stream=maybe").assertFailed(Exit.USAGE, "neither true nor false");
        submit("lines=C:\\users").assertFailed(Exit.USAGE, "backslash");
        Files.write(home.resolve("a.job"), "range=1-2".getBytes(StandardCharsets.UTF_16));
        ducc("submit", "-f", "a.job").assertFailed(Exit.FAILED, "not UTF-8");
        ducc("submit", "-f", "b.job").assertFailed(Exit.FAILED, "b.job: no such file");
    }

    @Test
    void listsHaveQuotesButNoEscapes() {
        assertThat(QuotedList.split(" a\\ b\t\"c 'd\"e '' it's done "))
                .containsExactly("a\\", "b", "c 'de", "", "its", "done");
    }
}
