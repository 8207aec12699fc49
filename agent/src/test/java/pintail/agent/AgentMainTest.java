package pintail.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.NODE;
import static pintail.agent.Fixtures.alive;
import static pintail.agent.Fixtures.cgroupsOf;
import static pintail.agent.Fixtures.soon;

import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import pintail.protocol.Json;
import pintail.protocol.Secret;
import pintail.protocol.ShareId;
import pintail.protocol.files.InputChunk;
import pintail.protocol.files.OutputStreamName;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.node.ToAgent;
import pintail.transport.QueueAddress;

class AgentMainTest extends AgentFixture {
    private String failure(Process agent) throws Exception {
        assertThat(agent.waitFor()).isEqualTo(1);
        List<String> log = Files.readAllLines(folder.resolve("log"));
        assertThat(log).noneMatch(line -> line.startsWith("\tat "));
        return log.get(log.size() - 1);
    }

    @Test
    void sharesOutliveAKilledAgentAndNeverStartTwice() throws Exception {
        Process first = startAgent();
        assertThat(hello.synced()).isNull();
        assertThat(hello.inventory().capacity().amounts()).containsKeys("memory", "cpus", "disk");
        ShareOrder running = order("1.1", "echo >>starts; exec sleep 600");
        ShareOrder stopRequest = order("2.1", "echo >>starts; until [ -e go ]; do sleep 0.05; done; exit 7");
        ShareOrder reading = new ShareOrder(
                ShareId.parse("3.1"), new Draft(home, "cat").attached().launch(), null, false);
        snapshot(running, stopRequest, reading);
        snapshot(running, stopRequest, reading);
        long runningPid = pid(running);
        long endingPid = pid(stopRequest);
        pid(reading);
        UUID request = UUID.randomUUID();
        head.send(QueueAddress.agent(NODE), new ToAgent.Input(request, reading.id(), 0, false, "abc".getBytes(UTF_8)));
        soon().until(() -> !replies.isEmpty());
        assertThat(replies.get(0).request()).isEqualTo(request);
        assertThat(Json.MAPPER.treeToValue(replies.get(0).answer(), InputChunk.Taken.class))
                .isEqualTo(new InputChunk.Taken(3, false));

        first.destroyForcibly().waitFor();
        Files.createFile(home.resolve("go"));
        soon().until(() -> !alive(endingPid));
        startAgent();
        snapshot(running, stopRequest, reading);

        assertThat(end(stopRequest)).isEqualTo(new ShareStatus.End(ShareStatus.Cause.EXITED, 7, ""));
        head.send(QueueAddress.agent(NODE), new ToAgent.Input(request, reading.id(), 3, true, new byte[0]));
        assertThat(end(reading)).isEqualTo(new ShareStatus.End(ShareStatus.Cause.EXITED, 0, ""));
        UUID read = UUID.randomUUID();
        head.send(QueueAddress.agent(NODE), new ToAgent.Output(read, reading.id(), OutputStreamName.STDOUT, 1));
        soon().untilAsserted(() -> assertThat(replies)
                .filteredOn(reply -> reply.request().equals(read))
                .extracting(reply -> new String(reply.bytes(), UTF_8))
                .containsExactly("bc"));
        assertThat(pid(running)).isEqualTo(runningPid);
        assertThat(failure(spawn(List.of(), "--sweep"))).isEqualTo("an agent is already running in " + folder);
        assertThat(alive(runningPid)).isTrue();
        snapshot();
        soon().untilAsserted(() -> assertThat(folder.resolve("shares")).isEmptyDirectory());
        assertThat(alive(runningPid)).isFalse();
        assertThat(home.resolve("starts")).content().isEqualTo("\n\n");
    }

    @Test
    void anAttachedProgramWhoseOutputIsNotPipedWaitsForNoReader() throws Exception {
        startAgent();
        Draft flood = new Draft(home, "sh", "-c", "seq 4000000; seq 4000000 >&2").attached(false);
        ShareOrder order = new ShareOrder(ShareId.parse("1.1"), flood.launch(), null, false);

        snapshot(order);

        assertThat(end(order)).isEqualTo(new ShareStatus.End(ShareStatus.Cause.EXITED, 0, ""));
    }

    @Test
    void sigtermLeavesSharesForASweepWhichLeavesNothing() throws Exception {
        Process first = startAgent();
        ShareOrder order = order("1.1", "exec sleep 600");
        snapshot(order);
        long pid = pid(order);
        stopHead();
        first.destroy();
        soon().until(() -> !first.isAlive());
        assertThat(alive(pid)).isTrue();

        assertThat(spawn(List.of(), "--sweep").waitFor()).isZero();

        assertThat(alive(pid)).isFalse();
        assertThat(cgroupsOf(folder)).isEmpty();
        startHead(broker.port(), 2);
        Process second = startAgent();
        assertThat(hello.shares())
                .extracting(ShareStatus::end)
                .containsExactly(new ShareStatus.End(ShareStatus.Cause.LOST, 143, "node n1 was shut down"));
        second.destroy();
        second.waitFor();
        assertThat(cgroupsOf(folder)).isEmpty();
    }

    @Test
    void asksANewHeadForASnapshot() throws Exception {
        startAgent();
        ShareOrder order = order("1.1", "exec sleep 600");
        snapshot(order);
        long pid = pid(order);

        stopHead();
        reports.clear();
        startHead(broker.port(), 2);

        assertThat(report(report -> report.synced() == null).shares())
                .extracting(ShareStatus::pid)
                .containsExactly(pid);
        snapshot(order);
        assertThat(report(report -> report.synced() != null && report.synced().epoch() == 2)
                        .shares())
                .hasSize(1);
        assertThat(alive(pid)).isTrue();
    }

    @Test
    void aFailureToStartIsOneLastLine() throws Exception {
        configure(new Secret("not a token"));
        assertThat(failure(spawn(List.of()))).startsWith("the broker at " + broker.url() + " refused");
        assertThat(cgroupsOf(folder)).isEmpty();

        Files.writeString(folder.resolve(AgentConfig.FILE), "{\"name\": \"n1\"}");
        assertThat(failure(spawn(List.of())))
                .startsWith(folder.resolve(AgentConfig.FILE) + " is malformed or incomplete");
    }
}
