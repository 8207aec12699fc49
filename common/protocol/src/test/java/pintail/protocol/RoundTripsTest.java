package pintail.protocol;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import pintail.protocol.options.WorkOption;
import pintail.protocol.provision.Ipv4;
import pintail.protocol.provision.Mac;
import pintail.protocol.provision.Subnet;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.SettingsText;
import pintail.protocol.state.StoreUrl;
import pintail.protocol.text.QuotedList;
import pintail.protocol.uima.UimaJob;
import pintail.protocol.uima.UimaOptions;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Durations;
import pintail.protocol.units.PortRanges;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Constraint;

/** What is written from a generated value reads as that value, or as an independent reader reads it. */
class RoundTripsTest {
    @Provide
    Arbitrary<List<String>> poolNames() {
        return Arbitraries.strings()
                .withChars("aZ09_:#/@-")
                .ofMinLength(1)
                .ofMaxLength(64)
                .list()
                .ofMaxSize(15);
    }

    @Property(seed = "1", tries = 200)
    void poolPaths(@ForAll("poolNames") List<String> names) {
        PoolPath path = PoolPath.ROOT;
        for (String name : names) {
            PoolPath child = path.child(name);
            assertThat(child.parent()).contains(path);
            assertThat(child.name()).isEqualTo(name);
            path = child;
        }
        assertThat(path.depth()).isEqualTo(names.size());
        assertThat(PoolPath.fromUrl(URI.create(path.toUrl().replace(":", "%3A")).getPath()))
                .isEqualTo(path);
    }

    @Property(seed = "2", tries = 200)
    void resourceLists(
            @ForAll @IntRange(max = 1 << 20) int mebibytes,
            @ForAll @IntRange(max = 1_000_000) int milliCpus,
            @ForAll @IntRange int licences,
            @ForAll boolean roomy) {
        String text = "memory=" + mebibytes + "M,cpus=" + Cpus.format(milliCpus) + ",licence=" + licences + ",";

        assertThat(Quota.parse(roomy ? text.replaceAll("[=,]", " $0\t") : text).bounds())
                .isEqualTo(
                        Map.of("memory", mebibytes * Sizes.MIB, "cpus", (long) milliCpus, "licence", (long) licences));
    }

    @Property(seed = "3", tries = 200)
    void durations(@ForAll @LongRange(max = 3_000_000_000_000L) long millis) {
        Duration length = Duration.ofMillis(millis);
        String text = length.toDays() + "d " + length.toHoursPart() + "H" + length.toMinutesPart() + "m"
                + length.toSecondsPart() + " s" + length.toMillisPart() + "ms ";

        assertThat(Durations.parse(text)).isEqualTo(length);
        assertThat(Durations.parse(Durations.format(length)))
                .isBetween(length.multipliedBy(9).dividedBy(10), length);
    }

    @Property(seed = "4", tries = 200)
    void portRanges(@ForAll @Size(max = 8) List<@IntRange(min = 1, max = 65_500) Integer> starts) {
        BitSet expected = new BitSet();
        starts.forEach(start -> expected.set(start, start + start % 30 + 1));
        PortRanges ports = PortRanges.parse(starts.stream()
                .map(start -> start + " - " + (start + start % 30))
                .collect(joining(", ")));

        assertThat(ports.bits()).isEqualTo(expected);
        assertThat(PortRanges.parse(ports.toString())).isEqualTo(ports);
    }

    @Provide
    Arbitrary<String> globs() {
        return Arbitraries.strings().withChars("ab*|").ofMinLength(1).ofMaxLength(7);
    }

    @Provide
    Arbitrary<String> attributes() {
        return Arbitraries.strings().withChars("ab").ofMaxLength(5);
    }

    @Property(seed = "5", tries = 500)
    void constraintsMatchAsRegularExpressionsDo(@ForAll("globs") String glob, @ForAll("attributes") String actual) {
        boolean matches = actual.matches(glob.replace("*", ".*"));

        assertThat(Constraint.parse("rack == " + glob).admits(actual)).isEqualTo(matches);
        assertThat(Constraint.parse("rack!=" + glob).admits(actual)).isEqualTo(!matches);
    }

    @Provide
    Arbitrary<List<String>> words() {
        return Arbitraries.strings()
                .withChars("aé'\"\\$= \t\n")
                .ofMaxLength(6)
                .list()
                .ofMaxSize(5);
    }

    @Property(seed = "6", tries = 300)
    void quotedLists(@ForAll("words") List<String> words) {
        assertThat(QuotedList.split(QuotedList.join(words))).isEqualTo(words);
    }

    @Property(seed = "7", tries = 200)
    void uimaOverrides(@ForAll("words") List<String> values) {
        Map<String, String> overrides = new TreeMap<>();
        values.forEach(value -> overrides.put("p" + overrides.size(), value));
        Map<WorkOption, String> given = Map.of(
                WorkOption.DRIVER_DESCRIPTOR_CR, "a.Reader",
                WorkOption.PROCESS_DESCRIPTOR_AE, "ae.xml",
                WorkOption.CLASSPATH, "lib/*",
                WorkOption.DRIVER_DESCRIPTOR_CR_OVERRIDES,
                        QuotedList.join(overrides.entrySet().stream()
                                .map(Object::toString)
                                .toList()));

        assertThat(UimaOptions.read(option -> Optional.ofNullable(given.get(option)))
                        .components())
                .containsEntry(UimaJob.Slot.CR, new UimaJob.Component("a.Reader", new TreeMap<>(overrides)));
    }

    @Property(seed = "8", tries = 200)
    void addresses(@ForAll int bits, @ForAll @IntRange(min = 8, max = 30) int prefix) throws IOException {
        byte[] bytes = ByteBuffer.allocate(4).putInt(bits).array();
        String dotted = InetAddress.getByAddress(bytes).getHostAddress();
        Subnet network = Subnet.parse(dotted + "/" + prefix);

        assertThat(Ipv4.parse(dotted))
                .isEqualTo(new Ipv4(Integer.toUnsignedLong(bits)))
                .hasToString(dotted);
        assertThat(network.base().bits()).isEqualTo(Integer.toUnsignedLong(bits & (-1 << (32 - prefix))));
        assertThat(network.broadcast().bits()).isEqualTo(Integer.toUnsignedLong(bits | (-1 >>> prefix)));
        assertThat(new Mac("52-54-" + HexFormat.ofDelimiter("-").withUpperCase().formatHex(bytes)))
                .hasToString("52:54:" + HexFormat.ofDelimiter(":").formatHex(bytes));
    }

    @Provide
    Arbitrary<List<String>> storeOptions() {
        return Arbitraries.of("sslmode=verify-full", "sslmode=disable", "sslmode", "user=a", "x=sslmode=verify-ca")
                .list()
                .ofMaxSize(4);
    }

    @Property(seed = "9", tries = 200)
    void aRemoteStoreNeedsItsLastModeToVerify(@ForAll("storeOptions") List<String> options) {
        String url = "jdbc:postgresql://localhost,db:5432/ducc?" + String.join("&", options);
        if (options.lastIndexOf("sslmode=verify-full")
                > Math.max(options.lastIndexOf("sslmode=disable"), options.lastIndexOf("sslmode"))) {
            assertThat(new StoreUrl(url).place()).isEqualTo("localhost,db:5432/ducc");
        } else {
            assertThatThrownBy(() -> new StoreUrl(url)).hasMessageContaining("needs sslmode=verify-full");
        }
    }

    @Provide
    Arbitrary<List<String>> settingLines() {
        return Arbitraries.of(
                        "",
                        "  ",
                        "# é \\",
                        "! note",
                        "ducc.local.nodes = 7 ",
                        "jd.memory : 5\\\n  12M",
                        "ducc.ws.port 80")
                .list()
                .ofMaxSize(6);
    }

    @Property(seed = "10", tries = 200)
    void aMergeChangesOneSettingAlone(
            @ForAll("settingLines") List<String> lines, @ForAll boolean windows, @ForAll boolean dangling) {
        String clean = String.join("\n", lines) + (dangling ? "\njvm=/opt/java\\" : "");
        String saved = windows ? clean.replace("\n", "\r\n") : clean;

        assertThat(Settings.parse(SettingsText.set(saved, Map.of(Setting.LOCAL_NODES, "2"))))
                .isEqualTo(Settings.parse(clean).with(Setting.LOCAL_NODES, "2"));
    }
}
