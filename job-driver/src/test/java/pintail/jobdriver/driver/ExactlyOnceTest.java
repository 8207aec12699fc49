package pintail.jobdriver.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import pintail.protocol.job.DriverReport;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemResult;

class ExactlyOnceTest {
    private static final int ITEMS = 150;

    @Property(tries = 60, seed = "1")
    void aBadNetworkNeverRunsAnItemTwice(@ForAll long seed, @ForAll boolean longItems) {
        Simulation job = new Simulation(seed, ITEMS, 0);
        job.loss = 0.3;
        job.maxRunMillis = longItems ? 1500 : 20;

        assertThat(job.run().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(job.disk.results).hasSize(ITEMS);
        assertThat(job.runs.values()).containsOnly(1);
    }

    @Property(tries = 200, seed = "2")
    void everyItemGetsOneRightResultUnderEveryFault(@ForAll long seed, @ForAll boolean driverCrashes) {
        Simulation job = new Simulation(seed, ITEMS, 2);
        job.loss = 0.15;
        job.preemption = 0.01;
        job.driverCrash = driverCrashes ? 0.003 : 0;
        job.poison.addAll(List.of(40L, 41L, 120L));
        job.failing.addAll(List.of(7L, 42L));

        assertThat(job.run().reason()).startsWith("5 of 150 items failed");
        assertThat(job.disk.results).hasSize(ITEMS);
        job.disk.results.forEach((index, result) -> {
            assertThat(result.item()).isEqualTo("item" + index);
            assertThat(result.status() == ItemResult.Status.FAILED)
                    .isEqualTo(job.poison.contains(index) || job.failing.contains(index));
            assertThat(result.error())
                    .isEqualTo(
                            job.poison.contains(index)
                                    ? "poison: its process died 3 times: " + Simulation.CRASH_REASON
                                    : "");
        });
        assertThat(job.disk.results.get(40L).attempts()).isEqualTo(3);
    }

    @Property(tries = 30, seed = "3")
    void preemptionCostsAnItemNothing(@ForAll long seed) {
        Simulation job = new Simulation(seed, ITEMS, 0);
        job.preemption = 0.03;
        job.maxRunMillis = 600;

        assertThat(job.run().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(job.disk.results.values()).extracting(ItemResult::attempts).containsOnly(1);
        assertThat(job.report.counts().preempted()).isPositive();
        assertThat(job.report.counts().retried()).isZero();
    }

    @Example
    void aFullDiskEndsTheJobWithNothingCounted() {
        Simulation job = new Simulation(4, ITEMS, 0);
        job.disk.full = true;

        assertThat(job.run())
                .isEqualTo(new DriverReport.Outcome(Completion.CanceledByDriver, "No space left on device"));
        assertThat(job.report.counts().done()).isZero();
    }

    @Property(tries = 150, seed = "5")
    void anOutageFailsNoItemAndHidesNoRealFailure(@ForAll long seed, @ForAll boolean driverCrashes) {
        Simulation job = new Simulation(seed, ITEMS, 0);
        job.service = new SimulatedService(seed);
        job.loss = 0.15;
        job.preemption = 0.003;
        job.driverCrash = driverCrashes ? 0.001 : 0;
        job.failing.addAll(List.of(7L, 42L, 149L));
        job.poison.add(120L);

        assertThat(job.run().reason()).startsWith("4 of 150 items failed");
        assertThat(job.disk.results).hasSize(ITEMS);
        assertThat(job.disk.results.values())
                .filteredOn(result -> result.status() == ItemResult.Status.FAILED)
                .extracting(ItemResult::index)
                .containsExactly(7L, 42L, 120L, 149L);
        assertThat(job.disk.results.values())
                .extracting(ItemResult::error)
                .noneMatch(error -> error.contains("no service"));
    }

    @Example
    void nothingIsHandedOutWhileAServiceIsUnavailable() {
        Simulation job = new Simulation(6, ITEMS, 0);
        job.service = SimulatedService.downUntil(5000);

        assertThat(job.run().completion()).isEqualTo(Completion.EndOfJob);
        assertThat(job.runs.values()).containsOnly(1);
    }
}
