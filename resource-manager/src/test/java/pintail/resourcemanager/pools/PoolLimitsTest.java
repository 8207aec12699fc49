package pintail.resourcemanager.pools;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import pintail.protocol.api.PoolImport;
import pintail.protocol.text.Refusal;

/** Creating and importing have the same limits. */
class PoolLimitsTest {
    private final Edits pools = new Edits();

    private void load(String queues) {
        PoolImport file = new PoolImport("partitions: [{queues: [" + queues + "]}]", null, null, null, null, false);
        pools.tree = QueueImport.of(pools.tree, pools.context(), file).tree();
    }

    private static String nested(int depth) {
        return "{name: a, limits: [{users: [u], maxresources: {vcore: 1}}], queues: [".repeat(depth)
                + "]}".repeat(depth);
    }

    @Test
    void sixteenLevels() {
        load(nested(15));

        assertThat(pools.get("root" + ".a".repeat(15)).access().userLimits()).containsOnlyKeys("u");
        pools.refuses("root" + ".a".repeat(16), "", "at most 16 deep");
        assertThatThrownBy(() -> load(nested(16))).hasMessageContainingAll("line 1", "at most 16 deep");
    }

    @Test
    void aQueueThatMovesCountsAtItsNewPlace() {
        load("{name: default, queues: [" + nested(13) + "]}");

        assertThat(pools.tree.pools()).containsKey("root.main.batch" + ".a".repeat(13));
        assertThatThrownBy(() -> load("{name: default, queues: [" + nested(14) + "]}"))
                .hasMessageContainingAll("line 1", "at most 16 deep");
    }

    @Test
    void namesOf64Characters() {
        String longest = "n".repeat(64);
        load("{name: " + longest + "}");

        assertThat(pools.tree.pools()).containsKey("root." + longest);
        pools.refuses("root.n" + longest, "", "at most 64 characters");
        assertThatThrownBy(() -> load("{name: n" + longest + "}")).hasMessageContaining("at most 64 characters");
    }

    @Test
    void fiveThousandPoolsWhichMayAllShareAnAlias() {
        load(IntStream.range(0, 4996)
                .mapToObj(
                        index -> "{name: q" + index + ", submitacl: ann, resources: *usual,\n"
                                + " properties: {application.sort.policy: fifo}, limits: [{users: [u], maxresources: {vcore: 1}}]}")
                .collect(joining(
                        ",\n", "{name: lab, resources: &usual {max: {vcore: 9, memory: 9G}}, queues: [", "]}")));

        assertThat(pools.tree.pools()).hasSize(5000);
        pools.refuses("root.lab.more", "", "at most 5000 pools");
        assertThatThrownBy(() -> load("{name: more}")).hasMessageContaining("at most 5000 pools");
    }

    @Test
    void aliasesThatStandForBillionsAreRefused() {
        StringBuilder levels = new StringBuilder("{name: q0, properties: &p0 {a: b}}");
        for (int level = 1; level < 12; level++) {
            levels.append(", {name: q" + level + ", properties: &p" + level + " {<<: [")
                    .append(("*p" + (level - 1) + ",").repeat(10))
                    .append("]}}");
        }

        assertThatThrownBy(() -> load(levels.toString())).hasMessageContaining("may have 1000000 values");
    }

    @Test
    void aFileThatIsTooLargeOrTooDeepIsRefused() {
        assertThatThrownBy(() -> load(" ".repeat(4 << 20))).hasMessage("the file is over the limit of 4M");
        assertThatThrownBy(() -> load("[".repeat(100_000)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("max 50");
    }
}
