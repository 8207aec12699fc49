package pintail.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.cli.CommandTestBase;
import pintail.cli.StandInHead.Answer;
import pintail.cli.shell.Exit;
import pintail.client.Works;
import pintail.protocol.Json;
import pintail.protocol.files.InputChunk;
import pintail.protocol.files.LogPage;
import pintail.protocol.work.Completion;

class RunTest extends CommandTestBase {
    @BeforeEach
    void acceptWork() {
        head.on("POST /work", Answer.ok(Works.reservation()));
        head.on("POST /work/12/input", Answer.ok(new InputChunk.Taken(0, true)));
        head.on("POST /work/12/logs", Answer.ok(new LogPage(List.of(), false)));
    }

    private static Answer exited(int code, String reason) {
        return Answer.ok(
                Works.reservation().ended(Completion.ProgramExit, reason).with("exit_code", code));
    }

    private static Answer page(String file, byte[] bytes, boolean more) {
        LogPage.Chunk chunk = new LogPage.Chunk(file, Base64.getEncoder().encodeToString(bytes), 0, bytes.length);
        return Answer.ok(new LogPage(List.of(chunk), more));
    }

    @Test
    void copiesBothStreamsByteForByteAndExitsAsTheProgramDid() {
        byte[] binary = {0, (byte) 0xff, '\r'};
        head.on("GET /work/12", exited(7, "code=7"));
        head.on(
                "POST /work/12/logs",
                Answer.ok(new LogPage(List.of(), false)),
                page("1.log", binary, true),
                page("1.err.log", "oops".getBytes(UTF_8), false));
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();

        assertThat(ducc(stdout, "run", "true")).isEqualTo(7);

        assertThat(stdout.toByteArray()).isEqualTo(binary);
        assertThat(stderr.toString(UTF_8)).isEqualTo("oops");
        assertThat(lastBody("POST /work/12/logs")).isEqualTo(json("{\"offsets\": {\"1.log\": 3}}"));
        assertThat(lastBody("POST /work").get("attached").booleanValue()).isTrue();
    }

    @Test
    void saysWhyAProgramDidNotEndByItself() {
        head.on("GET /work/12", exited(137, "killed for passing its memory limit"));
        ducc("run", "true").assertFailed(137, "memory limit");

        head.on("GET /work/12", Answer.ok(Works.reservation().ended(Completion.CanceledBySystem, "its node was lost")));
        ducc("run", "true").assertFailed(Exit.RUN_FAILED, "its node was lost");
    }

    @Test
    void allOfStdinReachesASlowReaderOnce() {
        stdin = new byte[600_000];
        new Random(1).nextBytes(stdin);
        ByteArrayOutputStream taken = new ByteArrayOutputStream();
        AtomicBoolean closed = new AtomicBoolean();
        head.on("POST /work/12/input", call -> {
            InputChunk chunk = Json.MAPPER.treeToValue(call.body(), InputChunk.class);
            byte[] bytes = Base64.getDecoder().decode(chunk.base64());
            if (chunk.offset() == taken.size() && head.calls(call.route()).size() % 2 == 0) {
                taken.write(
                        bytes,
                        0,
                        Math.min(bytes.length, 5000 * head.calls(call.route()).size()));
                closed.set(chunk.last());
            }
            return Answer.ok(new InputChunk.Taken(taken.size(), closed.get()));
        });
        head.on("GET /work/12", call -> closed.get() ? exited(0, "code=0") : Answer.ok(Works.reservation()));

        assertThat(ducc("run", "cat")).isEqualTo(new Outcome(0, "", ""));
        assertThat(taken.toByteArray()).isEqualTo(stdin);
    }

    @Test
    void cancelsAProgramWhoseOutputHasNowhereToGo() throws IOException {
        head.on("POST /work/12/logs", page("1.log", new byte[] {'y'}, false));
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThat(ducc(closed, "run", "yes")).isEqualTo(Exit.RUN_FAILED);
        assertThat(head.calls("DELETE /work/12")).hasSize(1);
    }

    @Test
    void detachedItPrintsJustTheId() {
        assertThat(ducc("run", "--detach", "true")).isEqualTo(new Outcome(0, "12\n", ""));
        assertThat(lastBody("POST /work").has("attached")).isFalse();
    }
}
