package pintail.resourcemanager.pools;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import pintail.protocol.Json;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.api.PoolChange;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;

/** A tree under edit, in a cluster of 2T, 100 CPUs and 5 licences. */
final class Edits {
    Instant now = Instant.parse("2027-01-05T10:00:00Z");
    Resources cluster = Resources.of(2048 * Sizes.GIB, 100 * Cpus.ONE).with("licence", 5);
    PoolTree tree = PoolTree.initial(Instant.EPOCH);

    PoolValidationContext context() {
        return new PoolValidationContext(cluster, Resources.of(388 * Sizes.MIB, 1), now);
    }

    /** Creates the pool if it is missing. {@code fields} are those of a {@link PoolChange}, in JSON without quotes. */
    Edits put(String path, String fields) {
        PoolChange change = Json.read("{" + fields.replaceAll("[\\w*.-]+", "\"$0\"") + "}", PoolChange.class);
        PoolEditor editor = new PoolEditor(tree, context());
        PoolPath pool = new PoolPath(path);
        tree = tree.find(pool).isPresent() ? editor.set(pool, change) : editor.create(pool, change);
        return this;
    }

    void refuses(String path, String fields, String... fragments) {
        assertThatThrownBy(() -> put(path, fields)).isInstanceOf(Refusal.class).hasMessageContainingAll(fragments);
    }

    Pool get(String path) {
        return tree.get(new PoolPath(path));
    }
}
