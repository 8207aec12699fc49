package pintail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import pintail.cli.StandInHead.Answer;
import pintail.cli.shell.Exit;
import pintail.client.Works;
import pintail.protocol.work.Completion;

class TakeoverTest extends CommandTestBase {
    private final Answer ended = Answer.ok(Works.job().items(3L, 3, 0).ended(Completion.EndOfJob, ""));

    @Test
    void aListOfHeadsPassesOverOneThatIsSilentAndWaitsForOneToServe() throws IOException {
        head.on("GET /info", Answer.problem(503, "the head's lease has run out"), Answer.ok(Map.of()));
        head.on("GET /work/12", ended);
        try (ServerSocket paused = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            environment.putAll(Map.of(
                    "DUCC_URL",
                    "http://127.0.0.1:" + paused.getLocalPort() + ", " + head.url(),
                    "DUCC_TOKEN",
                    head.token()));

            assertThat(ducc("status", "12").exitCode()).isZero();
        }
        assertThat(head.calls("GET /info")).hasSize(2);
    }

    @Test
    void everyUrlOfAListIsChecked() {
        environment.putAll(Map.of("DUCC_URL", head.url() + ",head2", "DUCC_TOKEN", head.token()));
        ducc("status", "12").assertFailed(Exit.USAGE, "'head2'");
    }

    @Test
    void aRequestThatAPausedHeadHoldsGoesToItsSuccessor() throws Exception {
        CompletableFuture<Answer> never = new CompletableFuture<>();
        head.on("GET /work/12", call -> never.join());
        CompletableFuture<Outcome> asking = CompletableFuture.supplyAsync(() -> ducc("status", "12"));
        await().until(() -> !head.calls("GET /work/12").isEmpty());

        try (StandInHead successor = new StandInHead(home.resolve("state"))) {
            successor.on("GET /work/12", ended);
            assertThat(asking.get().exitCode()).isZero();
        } finally {
            never.complete(Answer.HANG_UP);
        }
    }
}
