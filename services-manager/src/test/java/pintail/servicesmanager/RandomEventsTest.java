package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.orchestrator.map.InstanceWorkload;
import pintail.orchestrator.map.Work;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;

/** Whatever happens to two services, the registry agrees with the map, and they recover once it is over. */
class RandomEventsTest extends ServedCluster {
    private static final List<String> NAMES = List.of("db", "web");

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void servicesRecover(long seed) {
        Random random = new Random(seed);
        serve("db", "'stop_first': true, 'max_failures': 20, 'max_init_failures': 5");
        serve("web", "'needs': 'db', 'instances': 2, 'max_instances': 4, 'max_failures': 20, 'max_init_failures': 5");
        for (int step = 0; step < 200; step++) {
            befall(NAMES.get(random.nextInt(2)), random);
            plan();
            assertAgreement();
        }

        NAMES.forEach(name -> services.start(OWNER, name, null));
        for (int round = 0; round < 20; round++) {
            pass(Duration.ofSeconds(5));
            stopsWhatIsTold();
            NAMES.forEach(name -> running(name).forEach(this::passesIfItStillRuns));
        }

        for (String name : NAMES) {
            ServiceView view = view(name);
            assertThat(view.rollout().roll()).doesNotStartWith("rolling");
            assertThat(view.replicas().instances())
                    .hasSize(view.registration().scale().instances())
                    .allMatch(instance -> instance.state() == ServiceState.Available
                            && instance.revision() == view.rollout().revision());
        }
        assertThat(running("web"))
                .allSatisfy(id -> assertThat(work(id).services().addresses())
                        .containsValue(view("db").replicas().addresses()));
    }

    private void passesIfItStillRuns(WorkId instance) {
        if (work(instance).active()) {
            passes(instance);
        }
    }

    private List<WorkId> running(String name) {
        return view(name).replicas().instances().stream()
                .map(ServiceView.Instance::work)
                .filter(id -> processOf(id).isPresent())
                .toList();
    }

    private void befall(String name, Random random) {
        List<WorkId> running = running(name);
        WorkId victim = running.isEmpty() ? null : running.get(random.nextInt(running.size()));
        switch (random.nextInt(victim == null ? 10 : 24)) {
            case 0 -> modify(name, "'command': ['v" + random.nextInt(3) + "']");
            case 1, 2 -> services.start(OWNER, name, null);
            case 3 -> services.stop(OWNER, name, random.nextInt(3) == 0 ? null : Integer.valueOf(1));
            case 4 -> restartHead();
            case 5 -> pass(Duration.ofSeconds(random.nextInt(400)));
            case 6 -> submitJobNeeding(name);
            case 7, 8, 9 -> stopsWhatIsTold();
            case 10 -> exits(victim, random.nextBoolean() ? 1 : 137);
            case 11 -> cancel(victim);
            case 12 -> asks(victim, random.nextInt(3) - 1, true);
            case 13, 14, 15 -> fails(victim);
            default -> passes(victim);
        }
    }

    private void assertAgreement() {
        List<ServiceView.Instance> all = NAMES.stream()
                .flatMap(name -> view(name).replicas().instances().stream())
                .toList();
        assertThat(all)
                .map(ServiceView.Instance::work)
                .containsExactlyInAnyOrderElementsOf(published.works().values().stream()
                        .filter(work -> work.workload() instanceof InstanceWorkload && !work.completed())
                        .map(Work::id)
                        .toList());
        assertThat(view("db").replicas().instances()).hasSizeLessThanOrEqualTo(1);
        assertThat(view("web").replicas().instances().stream()
                        .filter(instance -> instance.state() != ServiceState.Stopping))
                .hasSizeLessThanOrEqualTo(view("web").replicas().wanted() + 1);
        for (Work job : published.works().values()) {
            if (job.isJob() && job.active() && job.services().available()) {
                String needed = job.spec().trigger().needs().get(0).value();
                assertThat(job.services().addresses())
                        .containsValue(view(needed).replicas().addresses());
            }
        }
    }
}
