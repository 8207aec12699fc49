package pintail.protocol.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.protocol.Json;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.ErrorLimit;
import pintail.protocol.work.ItemCounts;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({
        "512M,536870912",
        "512MB,536870912",
        "512Mi,536870912",
        "512mib,536870912",
        "1.5g,1610612736",
        "2 GB,2147483648",
        "100B,100"
    })
    void sizesArePowersOf1024(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"512,needs a unit", "-1G,not a size", "1X,not a size", "'1,5G',not a size", "99999999P,largest"})
    void aBadSizeNamesTheCause(String text, String cause) {
        assertThatThrownBy(() -> Sizes.parse(text)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
    }

    @Test
    void aBareSizeTakesTheGivenUnit() {
        assertThat(Sizes.parse("2", Sizes.GIB)).isEqualTo(2 * Sizes.GIB);
    }

    @ParameterizedTest
    @CsvSource({"2,2000,2", "0.5,500,0.5", "500m,500,0.5", "10.0,10000,10"})
    void cpus(String text, long milli, String shown) {
        assertThat(Cpus.parse(text)).isEqualTo(milli);
        assertThat(Json.write(Cpus.decimal(milli))).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({
        "90s,PT1M30S,1m30s",
        "5m,PT5M,5m",
        "2h,PT2H,2h",
        "7d,P7D,7d",
        "3153600000000ms,P36500D,36500d",
        "1h30m,PT1H30M,1h30m",
        "1.5s,PT1.5S,1.5s",
        "200ms,PT0.2S,200ms"
    })
    void durations(String text, Duration duration, String shown) {
        assertThat(Durations.parse(text)).isEqualTo(duration);
        assertThat(Durations.format(duration)).isEqualTo(shown);
    }

    @Property(seed = "1", tries = 300)
    void aShownSizeIsWithinAHundredthOfItself(@ForAll @LongRange(max = Sizes.MAX_BYTES) long bytes) {
        assertThat(Math.abs(Sizes.parse(Sizes.format(bytes)) - bytes)).isLessThanOrEqualTo(bytes / 100);
    }

    @ParameterizedTest
    @CsvSource({
        "3,1000,0,3,false",
        "3,1000,0,4,true",
        "0,1000,9,1,true",
        "5%,1000,0,50,false",
        "5%,1000,0,51,true",
        "5%,,1,5,false",
        "5%,,1,6,true",
        "unlimited,10,0,10,false"
    })
    void errorLimits(String limit, Long total, long done, long failed, boolean passed) {
        assertThat(ErrorLimit.parse(limit)
                        .passedBy(new ItemCounts(total, done, failed, 0, 0))
                        .isPresent())
                .isEqualTo(passed);
    }

    @Test
    void settingsAreReadAsWindowsSavesThem() {
        assertThat(Settings.parse("\uFEFFducc.local.nodes = 3 \r\n\r\n").count(Setting.LOCAL_NODES))
                .isEqualTo(3);
        assertThatThrownBy(() -> Settings.parse("local.memory=4"))
                .hasMessage("ducc.local.memory: '4' needs a unit, like 4M or 4G");
    }
}
