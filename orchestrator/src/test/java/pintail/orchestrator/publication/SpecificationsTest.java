package pintail.orchestrator.publication;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.Requests;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkSpec;
import pintail.orchestrator.map.WorkStatus;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import tools.jackson.databind.node.ObjectNode;

class SpecificationsTest {
    private static ObjectNode shown(String fields) {
        WorkSpec valid = Requests.job("");
        WorkSpec spec = WorkSpec.submitted(
                valid.task(),
                valid.scheduling(),
                valid.trigger(),
                "",
                null,
                Requests.options(fields).toJson());
        return Specifications.of(
                new Work(
                        new WorkId(1), UUID.randomUUID(), Requests.OPS, null, spec, WorkStatus.received(Instant.EPOCH)),
                new Caller(Requests.OPS, false));
    }

    @Test
    void variablesAreOnlyNamedHoweverTheyWereGiven() {
        for (String given :
                List.of("'env': {'B': 'x', 'A': 'y'}", "'env': ['A=x', 'B=y=z']", "'environment': 'A=x B=y'")) {
            assertThat(Json.write(shown(given)).replace("environment", "env"))
                    .isEqualTo("{\"env\":[\"A\",\"B\"],\"working_directory\":\"/home/ops\"}");
        }
    }

    @Test
    void whatLooksLikeASecretIsHiddenAndTheRestIsAsGiven() {
        ObjectNode shown = shown("'process_jvm_args': '-Xmx1g -Ddb.Password=hush -Dtokenizer=a', 'retries': 2,"
                + " 'check_url': 'http://ann:hu@sh@host:80/a?api_key=hush&b=1', 'process_descriptor_AE_overrides': {'Secret': 'hush', 'n': 1},"
                + " 'generator': 'fetch --token hush -H \\u0027Authorization: Bearer hush\\u0027'");

        assertThat(Json.write(shown))
                .doesNotContain("hush")
                .contains(
                        "-Xmx1g -Ddb.Password=*** -Dtokenizer=a",
                        "http://ann:***@host:80/a?api_key=***&b=1",
                        "\"retries\":2",
                        "\"n\":1");
    }
}
