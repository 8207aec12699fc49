package pintail.protocol.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HostsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"tcp://127.0.0.1:61616", "tcp://[::1]:1", "ssl://mq-1.example.org:42134, ssl://10.0.0.2:42134"})
    void takesABrokerOnLoopbackOrWithTls(String urls) {
        assertThat(Settings.DEFAULTS.with(Setting.BROKER_URL, urls).text(Setting.BROKER_URL))
                .isEqualTo(urls);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "broker.url|tcp://mq:61616|must use ssl://",
                "broker.url|ssl://mq:1,tcp://127.0.0.1.example.org:1|must use ssl://",
                "broker.url|ssl://mq:1?verifyHostName=false|not a broker's URL",
                "listen|head:42133|with no port",
                "advertise|a,dns:b|not a host's name"
            })
    void refusesTheRest(String key, String value, String cause) {
        assertThatThrownBy(() -> Settings.DEFAULTS.with(Setting.named(key), value))
                .hasMessageContaining(cause);
    }
}
