package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.map.InstanceWorkload;
import pintail.orchestrator.map.ServiceLink;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;
import pintail.protocol.work.WorkState;

class HealthTest extends ServedCluster {
    @Test
    void deadInstancesAreReplacedWithBackOffUntilTheWindowIsFull() {
        serve("web", "");
        exits(instance("web", 0), 1);
        for (int millis : List.of(500, 1000, 2000)) {
            passes(instance("web", 0));
            exits(instance("web", 0), 1);
            pass(Duration.ofMillis(millis - 1));
            assertThat(instances("web")).isEmpty();
            assertThat(view("web").control().reason()).contains("back-off", "exited with code 1");
            restartHead();
            pass(Duration.ofMillis(1));
        }
        passes(instance("web", 0));
        exits(instance("web", 0), 3);
        pass(Duration.ofHours(1));

        assertThat(instances("web")).isEmpty();
        assertThat(view("web").control().reason())
                .isEqualTo(
                        "disabled: 5 instances failed within 30m, which is its limit; instance 0 (work 5) exited with code 3");
    }

    @Test
    void failuresLeaveTheWindow() {
        serve("web", "'max_failures': 2, 'failure_window': '1m'");
        exits(instance("web", 0), 1);
        passes(instance("web", 0));
        pass(Duration.ofMinutes(1));

        exits(instance("web", 0), 1);

        assertThat(instances("web")).containsExactly("0 r1 Starting");
    }

    @Test
    void anInstanceThatNeverPassesReachesTheInitializationLimit() {
        register("web", "'autostart': true, 'init_timeout': '1m'");
        pass(Duration.ofSeconds(59));
        fails(instance("web", 0));
        assertThat(work(instance("web", 0)).state()).isEqualTo(WorkState.Initializing);
        pass(Duration.ofSeconds(1));

        fails(instance("web", 0));

        assertThat(view("web").control().reason())
                .contains("1 instance failed to initialize", "passed no check within 1m: password wrong");
        assertThat(Json.write(view("web", STRANGER)))
                .contains("passed no check")
                .doesNotContain("password");
    }

    @Test
    void aKillALostNodeAndACancelAreNoFailuresToInitialize() {
        register("web", "'autostart': true, 'max_failures': 2");
        exits(instance("web", 0), 137);
        cancel(instance("web", 0));
        change(map -> supervisors
                .agents()
                .lose(map, view("web").replicas().instances().get(0).node(), "silent"));

        assertThat(instances("web")).containsExactly("0 r1 Starting");
        assertThat(view("web").control().enabled()).isTrue();
    }

    @Test
    void aHungInstanceIsReplacedOnceItHasGone() {
        serve("web", "");
        WorkId hung = instance("web", 0);
        assertThat(work(hung).state()).isEqualTo(WorkState.Running);
        fails(hung);
        fails(hung);
        assertThat(view("web").state()).isEqualTo(ServiceState.Waiting);
        assertThat(view("web").replicas().addresses()).isEmpty();

        fails(hung);
        assertThat(instances("web")).containsExactly("0 r1 Stopping");
        stopsWhatIsTold();

        assertThat(instances("web")).containsExactly("0 r1 Starting");
        assertThat(reasonOf(hung)).isEqualTo("it failed 3 checks in a row: password wrong");
    }

    @Test
    void healthExpiresThoughTheSidecarRepeatsItsLastResult() {
        serve("web", "");
        WorkId instance = instance("web", 0);
        silence(12);
        repeatsItself(instance);
        assertThat(view("web").state()).isEqualTo(ServiceState.Available);

        silence(1);
        repeatsItself(instance);
        assertThat(view("web").state()).isEqualTo(ServiceState.Waiting);
        assertThat(view("web").control().reason()).contains("gone silent");

        silence(30);
        assertThat(instances("web")).containsExactly("0 r1 Stopping");
    }

    @Test
    void anInstanceThatWaitsForItsFilesStopsServingButIsKept() {
        serve("web", "");
        filesHang = true;

        silence(120);

        assertThat(view("web").state()).isEqualTo(ServiceState.Waiting);
        assertThat(work(instance("web", 0)).active()).isTrue();
        assertThat(instances("web")).singleElement().asString().doesNotContain("Stopping");
    }

    @Test
    void aHeadThatWasAwayDisturbsNothing() {
        serve("web", "");
        WorkId job = submitJobNeeding("web");
        ServiceLink link = work(job).services();
        ServiceView before = view("web");

        restartHead();
        pass(Duration.ofHours(1));
        passes(instance("web", 0));

        assertThat(view("web")).isEqualTo(before);
        assertThat(work(job).services()).isEqualTo(link);
    }

    @Test
    void aPingOnlyServiceIsNeverGivenUp() {
        services.register(OWNER, options("'name': 'db', 'check_url': 'tcp://db:5432', 'autostart': true"));
        plan();
        WorkId pinger = instance("db", 0);
        assertThat(work(pinger)
                        .spec()
                        .as(InstanceWorkload.class)
                        .orElseThrow()
                        .spec()
                        .address())
                .hasToString("db:5432");
        pass(Duration.ofDays(1));
        fails(pinger);
        assertThat(view("db").state()).isEqualTo(ServiceState.Waiting);

        passes(pinger);
        IntStream.range(0, 5).forEach(check -> fails(pinger));
        passes(pinger);

        assertThat(instances("db")).containsExactly("0 r1 Available");
        assertThat(instance("db", 0)).isEqualTo(pinger);
    }
}
