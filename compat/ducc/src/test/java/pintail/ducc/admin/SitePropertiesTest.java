package pintail.ducc.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.client.Failure;
import pintail.client.Generated;
import pintail.client.LocalHost;
import pintail.protocol.state.Hosts;
import pintail.protocol.state.Setting;

class SitePropertiesTest {
    @TempDir
    Path folder;

    private SiteProperties site(String text) throws IOException {
        Files.writeString(folder.resolve("site.ducc.properties"), text);
        return SiteProperties.in(folder);
    }

    @Test
    void theSitesFileLiesOverTheDefaultsAndUnitsAreConverted() throws IOException {
        Files.writeString(folder.resolve("ducc.properties"), "ducc.ws.port = 1\n");
        Files.writeString(folder.resolve("default.ducc.properties"), """
                ducc.head = <head-node>
                ducc.rm.node.stability = 6
                ducc.agent.node.metrics.publish.rate = 30000
                ducc.agent.launcher.process.stop.timeout = 60000
                ducc.broker.url = tcp://${ducc.head}:61617
                ducc.agent.jvm.args = ${undefined}
                ducc.driver.jvm.args = -Xmx${few}g
                ducc.rm.global_allotment =
                """);

        SiteProperties properties = site(
                "\uFEFFducc.head=localhost \r\nfew=2\r\nducc.rm.node.stability=${few}\r\nducc.rm.default.memory: 4 \r\nducc.orchestrator.start.type hot\r\n");

        assertThat(properties.settings())
                .containsOnly(
                        entry(Setting.NODE_TIMEOUT, "60000ms"),
                        entry(Setting.STOP_TIMEOUT, "60000ms"),
                        entry(Setting.DEFAULT_MEMORY, "4G"),
                        entry(Setting.UIMA_MEMORY, "4"),
                        entry(Setting.UIMA_DRIVER_JVM_ARGS, "-Xmx2g"),
                        entry(Setting.START_TYPE, "warm"));
        assertThat(properties.ignored()).containsExactly("ducc.agent.jvm.args", "ducc.broker.url");
    }

    @Test
    void blanksAfterABackslashStillContinueTheLine() throws IOException {
        assertThat(site("ducc.driver.jvm.args = -Da \\  \r\n    -Db\r\n").settings())
                .containsOnly(entry(Setting.UIMA_DRIVER_JVM_ARGS, "-Da -Db"));
    }

    @Property(seed = "16", tries = 200)
    void placeholdersAreFilledInToAnyAllowedDepth(
            @ForAll @IntRange(min = 1, max = 19) int depth, @ForAll("arguments") String argument) {
        Map<String, String> written = new TreeMap<>(Map.of("ducc.driver.jvm.args", "-D${k1}", "k" + depth, argument));
        for (int level = 1; level < depth; level++) {
            written.put("k" + level, "${k" + (level + 1) + "}x");
        }
        SiteProperties properties = new SiteProperties(written);

        assertThat(properties.settings())
                .containsOnly(entry(Setting.UIMA_DRIVER_JVM_ARGS, "-D" + argument + "x".repeat(depth - 1)));
        assertThat(properties.ignored()).isEmpty();
    }

    @Test
    @Timeout(60)
    void keysThatEachUseTheNextManyTimesComeToAnEnd() {
        Map<String, String> written = new TreeMap<>(Map.of("ducc.driver.jvm.args", "-Da${k1}", "k19", ""));
        for (int level = 1; level < 19; level++) {
            written.put("k" + level, ("${k" + (level + 1) + "}").repeat(10));
        }
        assertThat(new SiteProperties(written).settings()).containsOnly(entry(Setting.UIMA_DRIVER_JVM_ARGS, "-Da"));

        written.put("k19", "x");
        assertThatThrownBy(() -> new SiteProperties(written)).hasMessageContaining("it is over 64K long");
    }

    @Provide
    Arbitrary<String> arguments() {
        return Generated.text(5, "a", "$1", "\\", "}", "=", "é");
    }

    @Test
    void aHeadThatIsNamedListensForItsNodesUnlessTheSiteSaysWhere() throws IOException {
        String named = "ducc.head=" + LocalHost.name().replaceFirst("\\..*", "") + "\n";
        Assumptions.assumeFalse(Hosts.isLoopback(LocalHost.name()));

        assertThat(site(named).settings())
                .containsEntry(Setting.LISTEN, "0.0.0.0")
                .containsKey(Setting.ADVERTISE);
        assertThat(site(named + "ducc.listen=127.0.0.1").settings()).containsOnly(entry(Setting.LISTEN, "127.0.0.1"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ducc.head=elsewhere.invalid|ducc.head: it is elsewhere.invalid, and this machine is",
                "ducc.ws.port=${port}|ducc.ws.port: ${port} is not defined",
                "ducc.ws.port=${ducc.ws.port}|is defined by itself",
                "ducc.ws.port=web|properties: ducc.ws.port: 'web'",
                "ducc.rm.node.stability=0|ducc.rm.node.stability: ",
                "a=\\u12|site.ducc.properties: a backslash and u"
            })
    void aBadValueIsNamed(String line, String message) {
        assertThatThrownBy(() -> site(line)).isInstanceOf(Failure.class).hasMessageContaining(message);
    }
}
