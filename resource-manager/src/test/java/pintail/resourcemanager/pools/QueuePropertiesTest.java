package pintail.resourcemanager.pools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import pintail.protocol.PoolPath;
import pintail.protocol.UserName;
import pintail.protocol.api.PoolImport;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;

class QueuePropertiesTest {
    private static PoolTree load(String text) {
        Edits pools = new Edits();
        return QueueImport.of(pools.tree, pools.context(), new PoolImport(text, null, null, null, null, true))
                .tree();
    }

    private static String file(List<Integer> mebibytes) {
        return IntStream.range(0, mebibytes.size())
                .mapToObj(index -> """
                        - name: q%d
                          submitacl: zoë
                          resources:
                            max: {memory: %dMi, vcore: 500m}
                        """.formatted(index, mebibytes.get(index)).indent(4))
                .collect(joining("", "partitions:\n- queues:\n  - name: lab\n    queues:\n", ""));
    }

    @Provide
    Arbitrary<String> lineEnds() {
        return Arbitraries.of("\n", "\r\n", "\r", "  \n", "\n\n", " # é\r\n");
    }

    @Property(seed = "1", tries = 100)
    void eachQueueBecomesItsPoolHoweverTheFileWasSaved(
            @ForAll @Size(max = 5) List<@IntRange Integer> mebibytes,
            @ForAll("lineEnds") String lineEnd,
            @ForAll boolean marked) {
        PoolTree tree = load((marked ? "\uFEFF" : "") + file(mebibytes).replace("\n", lineEnd));

        for (int index = 0; index < mebibytes.size(); index++) {
            Pool pool = tree.get(new PoolPath("root.lab.q" + index));
            assertThat(pool.quota().bounds())
                    .isEqualTo(Map.of("memory", mebibytes.get(index) * Sizes.MIB, "cpus", 500L));
            assertThat(pool.access().users()).containsExactly(new UserName("zoë"));
        }
    }

    @Provide
    Arbitrary<String> slips() {
        return Arbitraries.of(
                        ": ",
                        "- ",
                        "[",
                        "]",
                        "{",
                        "}",
                        "&a ",
                        "*a ",
                        "<<: ",
                        "!!x ",
                        "!<%",
                        "? ",
                        "|9",
                        "\"",
                        "'",
                        "~",
                        "\n",
                        "\t",
                        "\0",
                        "\uD83D",
                        "\"\\UFFFFFFFF\"",
                        "\"\\x",
                        "\n---\n",
                        "%YAML 9.99999999999\n",
                        "9".repeat(30))
                .list()
                .ofMaxSize(3)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "2", tries = 500)
    void aSlipGivesPoolsOrARefusalOfOneLine(@ForAll("slips") String slip, @ForAll Random random) {
        String clean = file(List.of(1));
        for (int place : new int[] {0, random.nextInt(clean.length()), clean.length()}) {
            try {
                assertThat(load(new StringBuilder(clean).insert(place, slip).toString())
                                .pools())
                        .containsKey("root");
            } catch (Refusal refusal) {
                assertThat(refusal.getMessage()).hasLineCount(1);
            }
        }
    }
}
