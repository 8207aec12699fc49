package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.WorkId;
import pintail.protocol.work.WorkState;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.InOwnSandbox;
import pintail.system.support.Shell;
import pintail.system.support.Victim;

@Extended
class SlowRestartIT extends InOwnSandbox {
    @Test
    void workOutlivesAHeadAndAnAgentThatTakeLongerToStartThanTheNodeTimeout() {
        NodeName node = new NodeName("n1");
        Api api = sandbox.up("--memory 4G --cpus 2").api();
        WorkId program = me.submit("run --detach --memory 64M -- sh -c", "until [ -e go ]; do sleep 0.1; done");
        api.awaitRunning(program, 1);
        sandbox.head().orElseThrow().kill();
        sandbox.agent(node).orElseThrow().kill();

        Shell.Running up = me.start("", "up --set node.timeout=8s");
        Victim agent = await().pollInterval(Duration.ofMillis(10))
                .until(() -> sandbox.agent(node), Optional::isPresent)
                .orElseThrow();
        agent.pause();
        // The head counts this limit and a node's silence by the same ticks.
        WorkId timer = api.submit(
                Map.of("kind", "reservation", "memory", "4G", "working_directory", "/", "cancel_unwatched", "10s"));
        await().until(() -> api.allWork().stream()
                .anyMatch(work -> work.id().equals(timer) && work.state() == WorkState.Completed));
        agent.resume();
        up.finish().succeeded();
        me.write("go", "");

        assertThat(api.awaitCompleted(program))
                .returns("code=0", each -> each.status().reason());
    }
}
