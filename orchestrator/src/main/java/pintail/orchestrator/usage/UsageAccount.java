package pintail.orchestrator.usage;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.UserName;

/**
 * The account that usage is charged to: one user in one pool, or with no user, everyone in a pool and in the pools
 * beneath it.
 */
record UsageAccount(@Nullable UserName user, PoolPath pool) {
    static UsageAccount everyoneIn(PoolPath pool) {
        return new UsageAccount(null, pool);
    }

    /** This account, and each total that it is part of. */
    List<UsageAccount> withTotals() {
        Stream<PoolPath> lineage = Stream.iterate(
                        Optional.of(pool), Optional::isPresent, path -> path.flatMap(PoolPath::parent))
                .flatMap(Optional::stream);
        return Stream.concat(Stream.of(this), lineage.map(UsageAccount::everyoneIn))
                .toList();
    }
}
