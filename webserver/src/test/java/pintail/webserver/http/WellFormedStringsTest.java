package pintail.webserver.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pintail.protocol.Json;

class WellFormedStringsTest {
    @Test
    void repairsUnparsedJsonInPlace() {
        String json = "[\"\\ud83d\\uDE00 \\ud83d \\uDE00\\ud83d\\n \\\\ud83d \\u0001\\ud83d\"]";

        assertThat(Json.MAPPER.readValue(WellFormedStrings.repair(json.getBytes(UTF_8)), String[].class))
                .containsExactly("\ud83d\uDE00 \uFFFD \uFFFD\uFFFD\n \\ud83d \u0001\uFFFD");
    }

    @Test
    void anAnswerHasNoLoneSurrogate() {
        Map<String, ?> answer = Map.of("\ud83d", List.of("\udd86\ud83e\udd86", Json.MAPPER.stringNode("a\ud83d")));

        assertThat(WellFormedStrings.mapper().writeValueAsString(answer))
                .isEqualTo("{\"\ufffd\":[\"\ufffd\ud83e\udd86\",\"a\ufffd\"]}");
    }
}
