package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.ServiceState;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;
import pintail.resourcemanager.view.Share;

class DependantsTest extends ServedCluster {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'range': '1-9', 'command': ['x']",
                "'kind': 'reservation', 'command': ['x']",
                "'kind': 'reservation'"
            })
    void workGetsNoShareUntilEveryServiceDownTheChainIsAvailable(String work) {
        register("web", "'needs': 'db'");
        register("db", "");
        WorkId id = submit(work + ", 'needs': 'web'");
        assertThat(view("web").state()).isEqualTo(ServiceState.Pending);
        assertThat(reasonOf(id)).startsWith("service web cannot start while service db is not available yet");

        passes(instance("db", 0));
        assertThat(work(id).state()).isEqualTo(WorkState.WaitingForServices);
        assertThat(published.processesOf(id)).isEmpty();
        passes(instance("web", 0));

        assertThat(published.processesOf(id)).isNotEmpty();
        assertThat(work(id).services().addresses())
                .isEqualTo(Map.of(new ServiceName("web"), view("web").replicas().addresses()));
    }

    @Test
    void aWaitThatCannotEndWellEndsWithItsReason() {
        register("off", "");
        services.disable(OWNER, "off");
        register("idle", "'mode': 'manual'");
        register("orphan", "'needs': 'nothing'");
        register("broken", "");
        WorkId onBroken = submitJobNeeding("broken");
        exits(instance("broken", 0), 1);

        assertThat(Stream.of(
                        submitJobNeeding("nothing"),
                        submitJobNeeding("off"),
                        submitJobNeeding("idle"),
                        submitJobNeeding("orphan"),
                        onBroken))
                .allMatch(id -> work(id).completed()
                        && work(id).status().outcome().completion() == Completion.ServicesUnavailable)
                .map(this::reasonOf)
                .containsExactly(
                        "service nothing is not registered",
                        "service off is disabled: ops has forbidden new instances",
                        "service idle is manual, and has not been started",
                        "service orphan cannot start while service nothing is not registered",
                        "service broken is disabled: 1 instance failed to initialize, which is its limit; instance 0 (work 2) exited with code 1");
    }

    @Test
    void aServiceStartsByItselfOnceWhatItNeedsIsRegistered() {
        register("web", "'autostart': true, 'needs': 'db'");
        assertThat(view("web").state()).isEqualTo(ServiceState.Pending);

        register("db", "");
        passes(instance("db", 0));

        assertThat(instances("web")).containsExactly("0 r1 Starting");
    }

    @Test
    void aJobPausesWhileItsServiceIsAwayAndRestartsOnNewAddresses() {
        serve("web", "");
        WorkId job = submitJobNeeding("web");
        ShareId first = processOf(job).orElseThrow().id();
        long disturbances = work(job).services().disturbances();

        services.stop(OWNER, "web", null);
        stopsWhatIsTold();
        assertThat(reasonOf(job)).isEqualTo("it is paused, since service web is disabled: it was stopped by ops");
        assertThat(work(job).services().disturbances()).isNotEqualTo(disturbances);
        assertThat(published.find(first).orElseThrow().wanted()).isTrue();

        services.start(OWNER, "web", null);
        plan();
        passes(instance("web", 0));

        assertThat(work(job).services().available()).isTrue();
        assertThat(work(job).services().addresses())
                .containsValue(view("web").replicas().addresses());
        assertThat(published.find(first).orElseThrow().reason()).startsWith("ServiceMoved");
    }

    @Test
    void aRunningJobEndsWhenItsServiceIsUnregisteredButAReservationRunsOn() {
        serve("web", "");
        WorkId job = submitJobNeeding("web");
        WorkId reservation = submit("'kind': 'reservation', 'command': ['x'], 'needs': 'web'");
        WorkId instance = instance("web", 0);

        services.unregister(OWNER, "web");

        assertThat(reasonOf(job)).isEqualTo("service web is not registered");
        assertThat(reasonOf(instance)).isEqualTo("the service was unregistered by ops");
        assertThat(work(reservation).active()).isTrue();
    }

    @Test
    void aCheckThatFailedUnheardStillCountsAsADisturbance() {
        serve("web", "");
        WorkId job = submitJobNeeding("web");
        long disturbances = work(job).services().disturbances();

        failsUnheard(instance("web", 0));
        restartHead();
        passes(instance("web", 0));

        assertThat(work(job).services().disturbances()).isNotEqualTo(disturbances);
        assertThat(processOf(job).orElseThrow().wanted()).isTrue();
    }

    @Test
    void aRoundNeedsANewPassOfEveryInstance() {
        serve("web", "'instances': 2");
        ServiceName web = new ServiceName("web");
        passes(instance("web", 0));
        long rounds = published.checkRoundsOf(web);

        passes(instance("web", 0));
        passes(instance("web", 0));
        repeatsItself(instance("web", 1));
        assertThat(published.checkRoundsOf(web)).isEqualTo(rounds);
        passes(instance("web", 1));

        assertThat(published.checkRoundsOf(web)).isEqualTo(rounds + 1);
    }

    @Test
    void aServiceCannotBlameItsFailuresOnOneThatOnlyItNeeds() {
        register("db", "'linger': '0s'");
        register("web", "'needs': 'db', 'autostart': true");
        passes(instance("db", 0));

        exits(instance("web", 0), 1);

        assertThat(view("web").control().enabled()).isFalse();
        assertThat(view("db").replicas().wanted()).isZero();
    }

    @Test
    void aDependantHearsWhyAnInstanceGetsNoShare() {
        register("web", "'machines': 'elsewhere'");
        WorkId job = submitJobNeeding("web");

        pass(Duration.ofSeconds(1));

        assertThat(reasonOf(job)).contains("waits for a share", "elsewhere");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void crashesEndAJobOnlyIfItsServiceWasSound(boolean outage) {
        serve("web", "");
        WorkId job =
                submit("'range': '1-9', 'command': ['x'], 'processes': 1, 'needs': 'web', 'max_process_failures': 1");
        crashWorkerOf(job);
        assertThat(reasonOf(job)).contains("whether a service is to blame");

        if (outage) {
            fails(instance("web", 0));
            passes(instance("web", 0));
        }
        pass(Duration.ofSeconds(30));
        crashWorkerOf(job);

        assertThat(work(job).active()).isEqualTo(outage);
    }

    private void crashWorkerOf(WorkId job) {
        change(map -> map.put(processOf(job).orElseThrow().with(new Share.Activity(true, 0, 0))));
        exits(job, 1);
    }
}
