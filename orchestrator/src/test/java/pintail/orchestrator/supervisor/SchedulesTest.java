package pintail.orchestrator.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.admission.WorkFactory;
import pintail.orchestrator.maintenance.Schedules;
import pintail.orchestrator.map.StartConditions;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkStatus;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;

/** A schedule for each hour, which is submitted at midnight. */
class SchedulesTest extends SupervisedCluster {
    private final WorkFactory factory = new WorkFactory(clock, UUID::randomUUID, supervisors.accounting());
    private boolean saving = true;
    private boolean blocked;
    private Schedules schedules;
    private WorkId id;

    @BeforeEach
    void submitSchedule() {
        id = factory.create(
                        map,
                        factory.draft(Requests.OPS, Requests.spec("'cron': '@hourly', 'kind': 'reservation'"), null))
                .id();
        startHead();
    }

    private void startHead() {
        schedules = new Schedules(
                change -> {
                    if (saving) {
                        change.accept(map);
                    }
                },
                factory,
                () -> blocked,
                clock);
        map.putUnsaved(map.get(id));
    }

    private static Instant at(String time) {
        return Instant.parse("1970-01-01T" + time + ":00Z");
    }

    /** The second tick comes before the first one's change is published. */
    private WorkView.Schedule tickAt(String time) {
        now = at(time);
        schedules.onDelta(map.takeChanges(0).toPublish());
        schedules.tick();
        schedules.tick();
        return view(id).schedule();
    }

    @Test
    void aTimeThatCouldNotBeSavedRunsOnceWhenItCan() {
        saving = false;
        assertThat(tickAt("01:00").lastRun()).isNull();

        saving = true;
        assertThat(tickAt("01:20")).extracting("lastRun", "lastSkip").containsExactly(new WorkId(2), null);
        assertThat(map.works()).hasSize(2);
    }

    @Test
    void eachSkippedTimeHasItsCause() {
        assertThat(tickAt("02:10").lastSkip())
                .isEqualTo(new WorkView.Skip(at("01:00"), "the head was busy or could not save"));
        assertThat(tickAt("03:00").lastSkip())
                .isEqualTo(new WorkView.Skip(at("03:00"), "reservation 2 was unfinished"));

        supervisors.accounting().end(map, new WorkId(2), WorkOutcome.of(Completion.CanceledByUser, ""));
        blocked = true;
        assertThat(tickAt("04:00").lastSkip()).isEqualTo(new WorkView.Skip(at("04:00"), "submissions were blocked"));

        blocked = false;
        now = at("07:30");
        startHead();
        assertThat(tickAt("07:31").lastSkip()).isEqualTo(new WorkView.Skip(at("07:00"), "the head was stopped"));
        assertThat(tickAt("08:00").lastRun()).isEqualTo(new WorkId(3));
    }

    @Test
    void aHeldScheduleRunsNothingAndMakesUpForNothingWhenReleased() {
        setHeld(true);
        assertThat(tickAt("01:00").lastSkip())
                .isEqualTo(new WorkView.Skip(at("01:00"), "it was " + StartConditions.HELD));

        setHeld(false);
        assertThat(tickAt("01:30").lastRun()).isNull();
        assertThat(map.works()).hasSize(1);
        assertThat(tickAt("02:00").lastRun()).isEqualTo(new WorkId(2));
    }

    private void setHeld(boolean held) {
        WorkStatus status = map.get(id).status();
        map.put(map.get(id).with(status.withConditions(status.conditions().withHeld(held))));
    }

    @Test
    void aClockThatIsCorrectedHoldsNoScheduleBack() {
        tickAt("20:00");
        supervisors.accounting().end(map, new WorkId(2), WorkOutcome.of(Completion.CanceledByUser, ""));
        tickAt("00:30");

        assertThat(tickAt("01:00").lastRun()).isEqualTo(new WorkId(3));
    }
}
