package pintail.agent.files;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.NOBODY;
import static pintail.agent.Fixtures.NODE;
import static pintail.agent.Fixtures.alive;
import static pintail.agent.Fixtures.needRoot;
import static pintail.agent.Fixtures.self;
import static pintail.agent.Fixtures.soon;

import java.nio.file.Path;
import java.time.Duration;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.agent.Fixtures.ScriptJvms;
import pintail.agent.launch.Privileges;
import pintail.protocol.Json;
import pintail.protocol.UserName;
import pintail.protocol.files.FileQuery;
import pintail.protocol.node.AgentReply;
import pintail.protocol.node.ToAgent;
import pintail.protocol.work.WorkFolder;
import tools.jackson.databind.JsonNode;

class FileHelpersTest {
    /** Returns its pid, user, folder and the question, under a request id of its own. */
    private static final String ECHO = """
            while read -r question; do
              case $question in
                *hang*) read -r _ ;;
                *crash*) exit 1 ;;
                *flood*) head -c 17000000 /dev/zero ;;
                *garble*) echo '{"answer":{"a":' ;;
                *refuse*) echo '{"answer":null,"error":"no such\\u000afolder"}' ;;
                *large*) printf '{"answer":{"text":"%8182s😀%15000000s"}}\\n' x x ;;
                *) printf '{"request":"forged","answer":{"pid":%s,"user":"%s","in":"%s","é":%s},"error":null}\\n' $$ "$(id -un)" "$PWD" "$question" ;;
              esac
            done""";

    private FileHelpers helpers = open(FileHelpers.Timeouts.DEFAULT);

    private static FileHelpers open(FileHelpers.Timeouts timeout) {
        return new FileHelpers(NODE, new Privileges(self()), new ScriptJvms(Path.of("/unused"), ECHO), timeout);
    }

    @AfterEach
    void close() {
        helpers.close();
    }

    /** The reply as the head would read it. */
    private CompletableFuture<AgentReply> ask(UserName user, String folder) {
        UUID request = UUID.randomUUID();
        CompletableFuture<AgentReply> reply = new CompletableFuture<>();
        helpers.submit(
                new ToAgent.Read(
                        request,
                        user,
                        new FileQuery.Logs(new WorkFolder(folder, request), new TreeMap<>(), null, null)),
                reply::complete);
        return reply.orTimeout(1, TimeUnit.MINUTES).thenApply(sent -> {
            assertThat(sent.request()).isEqualTo(request);
            return Json.MAPPER.readValue(Json.MAPPER.writeValueAsBytes(sent), AgentReply.class);
        });
    }

    private long helperPid() {
        return ask(self(), "/logs").join().answer().get("pid").asLong();
    }

    @Test
    void oneHelperAnswersManyReadsAndEndsWithTheAgent() {
        long pid = helperPid();
        JsonNode answer = ask(self(), "/café").join().answer();

        assertThat(answer.get("pid").asLong()).isEqualTo(pid);
        assertThat(answer.get("in").asString()).isEqualTo("/");
        assertThat(answer.at("/é/query/folder/path").asString()).isEqualTo("/café");
        assertThat(ask(self(), "large").join().answer().get("text").asString().length())
                .isEqualTo(15_008_184);
        assertThat(ask(self(), "refuse").join().error()).isEqualTo("no such folder");
        helpers.close();
        soon().until(() -> !alive(pid));
    }

    @ParameterizedTest
    @CsvSource({"crash,ended without an answer", "flood,over 16M", "garble,not JSON", "hang,took over 2s"})
    void aHelperThatMisbehavesIsReplaced(String folder, String why) {
        if (folder.equals("hang")) {
            helpers = open(new FileHelpers.Timeouts(Duration.ofSeconds(2), Duration.ofMinutes(1)));
        }
        long pid = helperPid();

        assertThat(ask(self(), folder).join().error()).contains("on node n1", why);

        soon().until(() -> !alive(pid));
        assertThat(helperPid()).isNotEqualTo(pid);
    }

    @Test
    void anIdleHelperIsEnded() {
        helpers = open(new FileHelpers.Timeouts(Duration.ofMinutes(1), Duration.ofMillis(50)));
        long pid = helperPid();

        soon().until(() -> !alive(pid));
        assertThat(helperPid()).isNotEqualTo(pid);
    }

    @Test
    void eachUserHasTheirOwnHelperAndWaitsForNoOther() {
        needRoot();
        CompletableFuture<AgentReply> stuck = ask(self(), "hang");

        assertThat(ask(NOBODY, "/logs").join().answer().get("user").asString()).isEqualTo("nobody");
        assertThat(stuck).isNotDone();
    }
}
