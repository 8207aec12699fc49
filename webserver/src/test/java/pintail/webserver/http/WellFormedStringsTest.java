package pintail.webserver.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pintail.protocol.Json;

class WellFormedStringsTest {
    @Test
    void anAnswerHasNoLoneSurrogate() {
        Map<String, ?> answer = Map.of("\ud83d", List.of("\udd86\ud83e\udd86", Json.MAPPER.stringNode("a\ud83d")));

        assertThat(WellFormedStrings.mapper().writeValueAsString(answer))
                .isEqualTo("{\"\ufffd\":[\"\ufffd\ud83e\udd86\",\"a\ufffd\"]}");
    }
}
