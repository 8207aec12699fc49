package pintail.protocol.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.text.Refusal;

class PortRangesTest {
    @Test
    void rangesAreSortedAndJoined() {
        assertThat(PortRanges.parse(" 9000, 80 - 82,83,")).hasToString("80-83,9000");
        assertThat(PortRanges.parse("")).isEqualTo(PortRanges.NONE);
        assertThat(PortRanges.parse("1-9").minus(PortRanges.parse("5"))).hasToString("1-4,6-9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "9-1", "1-65536", "1-", "-1", "http"})
    void whatIsNoRangeOfPortsIsRefused(String text) {
        assertThatThrownBy(() -> PortRanges.parse(text)).isInstanceOf(Refusal.class);
    }
}
