package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;
import tools.jackson.databind.JsonNode;

/** Work that is submitted with {@code --cron}. */
@Extended
class SchedulesIT extends OnSharedCluster {
    private WorkId schedule(String cron) {
        return api.submit(Map.of("kind", "reservation", "memory", "64M", "cron", cron, "time_zone", "Europe/Paris"));
    }

    private JsonNode timesOf(WorkId schedule) {
        return api.get("/api/v1/work/" + schedule, JsonNode.class).get("schedule");
    }

    private Instant firstTimeOf(String cron) {
        WorkId schedule = schedule(cron);
        JsonNode times = timesOf(schedule);
        api.send("DELETE", "/api/v1/work/" + schedule, "");
        return Instant.parse(times.get("next").asString());
    }

    /** Paris puts its clocks forward on 30 March 2070. */
    @Test
    void aTimeThatTheClocksJumpOverComesAtTheJump() {
        assertThat(firstTimeOf("0 30 2 30 3 ? 2070")).isEqualTo("2070-03-30T01:00:00Z");
    }

    @Test
    void aStepHoldsAfterNamesAndCannotBeZero() {
        assertThat(firstTimeOf("0 0 1 ? jan-dec/3 tue-sat/2 2070")).isEqualTo("2070-01-02T00:00:00Z");
        me.ducc("submit --range 1-1 --dry-run --cron", "*/0 * * * *", "--", "true")
                .refused(1, "a step cannot be 0");
    }

    @Test
    void aSkippedTimeIsShownWithItsCause() {
        WorkId schedule = schedule("* * * * * ?");
        try {
            await().until(() -> timesOf(schedule).hasNonNull("last_run"));

            await().untilAsserted(() -> assertThat(me.ducc("schedule list").out())
                    .contains("skipped: reservation " + timesOf(schedule).get("last_run") + " was unfinished"));
        } finally {
            api.send("DELETE", "/api/v1/work/" + schedule, "");
        }
    }
}
