package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.map.OrMap;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;
import pintail.protocol.service.StartMode;

class StartModesTest extends ServedCluster {
    @Test
    void anOnDemandServiceLingersFromItsLastDependantEvenOverARestart() {
        register("web", "'linger': '1m'");
        assertThat(view("web").state()).isEqualTo(ServiceState.Stopped);

        WorkId first = submitJobNeeding("web");
        WorkId second = submitJobNeeding("web");
        passes(instance("web", 0));
        cancel(first);
        pass(Duration.ofMinutes(5));
        assertThat(view("web").use().usedBy()).containsExactly(second);

        cancel(second);
        restartHead();
        pass(Duration.ofSeconds(59));
        assertThat(view("web").state()).isEqualTo(ServiceState.Available);

        pass(Duration.ofSeconds(1));
        assertThat(view("web").state()).isEqualTo(ServiceState.Stopping);
        stopsWhatIsTold();
        assertThat(view("web").state()).isEqualTo(ServiceState.Stopped);
        assertThat(view("web").control().enabled()).isTrue();
    }

    @Test
    void workDoesNotStartAServiceBeforeItsPrerequisitesEnd() {
        register("web", "");
        WorkId earlier = submit("'kind': 'reservation'");
        submit("'kind': 'reservation', 'needs': 'web', 'after_any': '" + earlier + "'");
        assertThat(instances("web")).isEmpty();

        cancel(earlier);

        assertThat(instances("web")).containsExactly("0 r1 Starting");
    }

    @Test
    void aStartByHandHoldsItUpUntilAStopWhichDisablesIt() {
        register("web", "'linger': '0s'");
        assertThat(services.start(OWNER, "web", null).control().mode()).isEqualTo(StartMode.MANUAL);
        assertThat(services.start(OWNER, "web", 2).replicas().instances()).hasSize(3);
        assertThat(services.stop(OWNER, "web", 1).replicas().wanted()).isEqualTo(2);

        ServiceView stopped = services.stop(OWNER, "web", null);

        assertThat(stopped.state()).isEqualTo(ServiceState.Stopped);
        assertThat(stopped.control().reason()).isEqualTo("disabled: it was stopped by ops");
        assertThat(services.enable(OWNER, "web").control().mode()).isEqualTo(StartMode.ON_DEMAND);
        assertThat(services.start(OWNER, "web", null).replicas().wanted()).isOne();
    }

    @Test
    void disablingKeepsInstancesButReplacesNone() {
        serve("web", "'instances': 2");
        WorkId first = view("web").replicas().instances().get(0).work();
        services.disable(OWNER, "web");
        exits(instance("web", 0), 1);
        assertThat(view("web").replicas().lastEnded()).isEqualTo(first);
        assertThat(instances("web")).containsExactly("1 r1 Available");

        services.enable(OWNER, "web");

        assertThat(instances("web")).containsExactly("0 r1 Starting", "1 r1 Available");
    }

    @Test
    void aColdStartBringsBackAutostartButNoLingerer() {
        serve("db", "");
        register("web", "");
        submitJobNeeding("web");
        passes(instance("web", 0));

        startCold();
        stopsWhatIsTold();

        assertThat(instances("db")).containsExactly("0 r1 Starting");
        assertThat(instances("web")).isEmpty();
    }

    @Test
    void nothingIsReplacedDuringAShutdown() {
        serve("db", "");
        change(OrMap::noteShutdown);
        cancel(instance("db", 0));
        pass(Duration.ofSeconds(30));
        assertThat(instances("db")).isEmpty();

        restartHead();

        assertThat(instances("db")).containsExactly("0 r1 Starting");
    }

    @Test
    void aCheckScalesWithinBoundsOneStepAtATime() {
        serve("web", "'max_instances': 3");
        WorkId first = instance("web", 0);

        asks(first, 1, true);
        repeatsItself(first);
        asks(first, 1, true);
        assertThat(instances("web")).containsExactly("0 r1 Available", "1 r1 Starting");

        asks(instance("web", 1), 50, false);
        asks(first, 0, false);
        assertThat(view("web").replicas().wanted()).isEqualTo(3);

        asks(instance("web", 1), 0, false);
        stopsWhatIsTold();
        assertThat(instances("web")).containsExactly("0 r1 Available");
    }

    @Test
    void withoutBoundsACheckChangesNothing() {
        serve("web", "'instances': 2");

        asks(instance("web", 0), 5, false);

        assertThat(view("web").replicas().wanted()).isEqualTo(2);
    }

    @Test
    void aPingerMayEndAutostartProlongTheLingerAndDisableItsService() {
        serve("web", "'linger': '1m'");
        WorkId instance = instance("web", 0);

        advises(instance, false, Duration.ofDays(1), false);
        assertThat(view("web").control().mode()).isEqualTo(StartMode.ON_DEMAND);

        pass(Duration.ofSeconds(50));
        advises(instance, null, Duration.ofSeconds(10), true);
        pass(Duration.ofSeconds(49));
        assertThat(view("web").state()).isEqualTo(ServiceState.Available);
        assertThat(view("web").control().reason()).isEqualTo("disabled: its pinger finds its failures excessive");

        pass(Duration.ofSeconds(1));
        assertThat(view("web").state()).isEqualTo(ServiceState.Stopping);
    }
}
