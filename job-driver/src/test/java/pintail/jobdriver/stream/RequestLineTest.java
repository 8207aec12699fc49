package pintail.jobdriver.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.Json;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;

class RequestLineTest {
    record Request(long index, String item) {}

    @ParameterizedTest
    @ValueSource(strings = {"plain", "\"}, {\"index\": 9", "a/b\\", "\n\r\t\u0001\u001f\u007f", "café 日本語 🦆"})
    void aLineIsWhatTheMapperWouldWrite(String text) {
        Lease lease = new Lease(1, new Item(7, text, Item.Tries.NONE));
        Request request = new Request(7, text);

        assertThat(new String(RequestLine.of(List.of(lease), false), UTF_8)).isEqualTo(Json.write(request) + "\n");
        assertThat(new String(RequestLine.of(List.of(lease, lease), true), UTF_8))
                .isEqualTo(Json.write(Map.of("items", List.of(request, request))) + "\n");
    }
}
