package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.protocol.HostPort;
import pintail.protocol.Json;
import pintail.protocol.NodeName;
import pintail.protocol.api.Drain;
import pintail.protocol.api.ServiceView;
import pintail.protocol.options.Options;
import pintail.servicesmanager.registry.ScalingPolicy;
import tools.jackson.databind.node.ObjectNode;

class RollTest extends ServedCluster {
    @Test
    void aChangedCommandRollsOneInstanceAtATime() {
        serve("web", "'instances': 2, 'start_first': true");

        modify("web", "'command': ['serve2']");
        assertThat(instances("web")).containsExactly("0 r1 Available", "0 r2 Starting", "1 r1 Available");
        passes(instance("web", 1));
        restartHead();
        assertThat(instances("web")).containsExactly("0 r1 Stopping", "0 r2 Available", "1 r1 Available");
        stopsWhatIsTold();
        assertThat(view("web").rollout().roll()).isEqualTo("rolling: 1 of 2 instances replaced");
        passes(instance("web", 2));
        stopsWhatIsTold();

        assertThat(instances("web")).containsExactly("0 r2 Available", "1 r2 Available");
        assertThat(view("web").rollout().roll()).isEmpty();
    }

    @Test
    void aSuccessorThatDiesUndoesTheChangeButNotTheScalingPolicy() {
        serve("web", "'instances': 2, 'start_first': true");
        List<HostPort> addresses = view("web").replicas().addresses();

        modify("web", "'command': ['broken'], 'linger': '1s'");
        exits(instance("web", 1), 2);

        ServiceView web = view("web");
        assertThat(web.rollout().roll())
                .isEqualTo("failed, and revision 1 stays: instance 0 (work 3) exited with code 2");
        assertThat(web.replicas().addresses()).isEqualTo(addresses);
        assertThat(web.control().enabled()).isTrue();
        assertThat(web.registration().command()).containsExactly("serve");
        assertThat(web.registration().scale().lingerMillis()).isEqualTo(1000);
    }

    @Test
    void aRollThatFailsHalfWayRollsBack() {
        serve("web", "'instances': 2, 'init_timeout': '5s', 'start_first': true");
        modify("web", "'command': ['flaky']");
        passes(instance("web", 1));
        stopsWhatIsTold();
        pass(Duration.ofSeconds(5));

        fails(instance("web", 2));
        stopsWhatIsTold();

        assertThat(instances("web")).containsExactly("0 r2 Available", "0 r1 Starting", "1 r1 Available");
        assertThat(view("web").rollout().roll()).contains("failed", "passed no check within 5s");
    }

    @Test
    void aSuccessorThatGetsNoShareSaysSoAndGivesUp() {
        serve("web", "'memory': '40G', 'instances': 2, 'start_first': true");

        modify("web", "'command': ['serve2']");
        assertThat(view("web").rollout().roll())
                .startsWith("rolling: 0 of 2 instances replaced; instance 0: ")
                .contains("memory");
        pass(Duration.ofMinutes(10));

        assertThat(view("web").rollout().roll()).contains("failed", "got no share within 10m");
        assertThat(instances("web")).containsExactly("0 r1 Available", "1 r1 Available");
    }

    @Test
    void byDefaultItNeverHasTwoAtOnceAndStillFallsBack() {
        serve("db", "");

        modify("db", "'command': ['broken']");
        assertThat(instances("db")).containsExactly("0 r1 Stopping");
        stopsWhatIsTold();
        assertThat(instances("db")).containsExactly("0 r2 Starting");
        exits(instance("db", 0), 1);

        assertThat(instances("db")).containsExactly("0 r1 Starting");
    }

    @Test
    void aChangeThatChangesNothingRollsNothing() {
        serve("web", "'start_first': true");

        modify("web", "'command': ['serve'], 'description': 'new words'");

        assertThat(instances("web")).containsExactly("0 r1 Available");
    }

    @Test
    void aDrainMovesAnInstanceWithoutAGap() {
        serve("web", "'start_first': true");
        NodeName from = view("web").replicas().instances().get(0).node();

        change(map -> map.put(NodeLifecycle.drain(
                map.find(from).orElseThrow(), new Drain(OWNER.user(), "", Instant.EPOCH, null, false))));
        pass(Duration.ofSeconds(1));
        assertThat(instances("web")).containsExactly("0 r1 Available", "0 r1 Starting");
        passes(instance("web", 1));
        stopsWhatIsTold();

        assertThat(view("web").replicas().instances())
                .singleElement()
                .extracting(ServiceView.Instance::node)
                .isNotEqualTo(from);
    }

    @Test
    void aServiceRollsWhenOneThatItNeedsHasMoved() {
        serve("db", "");
        serve("web", "'needs': 'db', 'start_first': true");

        exits(instance("db", 0), 137);
        assertThat(instances("web")).containsExactly("0 r1 Available");
        passes(instance("db", 0));

        assertThat(work(instance("web", 1)).services().addresses())
                .containsValue(view("db").replicas().addresses());
    }

    @Test
    void aServiceThatIsStillLoadingStartsAfreshWhenOneThatItNeedsMoves() {
        serve("db", "");
        register("web", "'needs': 'db', 'autostart': true");
        fails(instance("web", 0));

        exits(instance("db", 0), 137);
        passes(instance("db", 0));
        stopsWhatIsTold();

        assertThat(view("web").control().enabled()).isTrue();
        assertThat(work(instance("web", 0)).services().addresses())
                .containsValue(view("db").replicas().addresses());
    }

    @Test
    void anInstanceWithAStaleAddressGivesUpItsShareIfThereIsNoOther() {
        serve("db", "");
        serve("web", "'needs': 'db', 'memory': '40G', 'instances': 2, 'start_first': true");

        exits(instance("db", 0), 137);
        passes(instance("db", 0));
        pass(Duration.ofSeconds(1));

        assertThat(instances("web")).containsExactly("0 r1 Stopping", "0 r1 Starting", "1 r1 Available");
    }

    @Test
    void aRollThatWasInterruptedCanStillBeUndone() {
        serve("web", "'start_first': true");
        modify("web", "'command': ['broken']");
        services.stop(OWNER, "web", null);
        stopsWhatIsTold();
        services.start(OWNER, "web", null);
        plan();

        exits(instance("web", 0), 1);

        assertThat(instances("web")).containsExactly("0 r1 Starting");
    }

    @Test
    void byDefaultADrainStopsAnInstanceBeforeItsSuccessorStarts() {
        serve("db", "");
        NodeName from = view("db").replicas().instances().get(0).node();
        change(map -> map.put(NodeLifecycle.drain(
                map.find(from).orElseThrow(), new Drain(OWNER.user(), "", Instant.EPOCH, null, false))));
        pass(Duration.ofSeconds(1));

        assertThat(instances("db")).containsExactly("0 r1 Stopping");
    }

    @Test
    void aChangeOfConstraintsLeavesAnInstanceWhoseNodeMeetsThem() {
        serve("db", "");

        modify("db", "'machines': '" + view("db").replicas().instances().get(0).node() + "'");

        assertThat(instances("db")).containsExactly("0 r2 Available");
        assertThat(view("db").rollout().roll()).isEmpty();
    }

    @Test
    void theRulesThatTheFirstReleaseStoredStopFirst() {
        ObjectNode stored =
                Json.MAPPER.valueToTree(ScalingPolicy.read(Options.of(Json.MAPPER.createObjectNode()), false));
        stored.put("stop_first", false).remove("start_first");

        assertThat(Json.MAPPER.treeToValue(stored, ScalingPolicy.class).startFirst())
                .isFalse();
    }
}
