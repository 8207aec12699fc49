package pintail.protocol.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.Json;
import pintail.protocol.text.Refusal;

class ConstraintTest {
    @ParameterizedTest
    @CsvSource({
        "rack=a|b,b,true", "rack=a|b,ab,false", "rack = a,a,true", "rack=a,,false", "rack!=a,,true",
                "arch!=arm*,arm64,false", "host=n*-*x,n1-2x,true",
        "host=a*a,a,false", "ssd,yes,true", "ssd,,false", "cuda>=12,12.0,true", "cuda>12,12,false", "cuda<12,9,true",
                "cuda>=12,new,false"
    })
    void admits(String constraint, String actual, boolean admitted) {
        assertThat(Constraint.parse(constraint).admits(actual)).isEqualTo(admitted);
        assertThat(Json.read(Json.write(Constraint.parse(constraint)), Constraint.class))
                .isEqualTo(Constraint.parse(constraint));
    }

    @ParameterizedTest
    @ValueSource(strings = {"=a", "rack=", "cuda>=twelve", "two words"})
    void refuses(String text) {
        assertThatThrownBy(() -> Constraint.parse(text))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(text);
    }
}
