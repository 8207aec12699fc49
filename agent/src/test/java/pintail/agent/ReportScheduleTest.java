package pintail.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import pintail.protocol.HeartbeatIntervals;
import pintail.protocol.ShareId;
import pintail.protocol.node.ShareStatus;

class ReportScheduleTest {
    @Test
    void aStartIsReportedAheadOfTheHeartbeatAndOnlyOnce() throws InterruptedException {
        ReportSchedule schedule = new ReportSchedule();
        ShareId id = ShareId.parse("1.1");
        assertThat(schedule.next().full()).isTrue();

        schedule.changed(new ShareStatus(id, 7L, "/logs", ShareStatus.Usage.NONE, null));
        assertThat(schedule.next().changed()).containsExactly(id);

        assertThat(schedule.next()).isEqualTo(new ReportSchedule.Due(true, Set.of()));
    }

    @Test
    void betweenCensusesAHeartbeatListsNothing() throws InterruptedException {
        ReportSchedule schedule = new ReportSchedule();
        schedule.follow(new HeartbeatIntervals(Duration.ofMillis(1), Duration.ofDays(1)));
        assertThat(schedule.next().full()).isTrue();
        assertThat(schedule.next()).isEqualTo(new ReportSchedule.Due(false, Set.of()));

        schedule.fullReportNow();
        assertThat(schedule.next().full()).isTrue();
    }
}
