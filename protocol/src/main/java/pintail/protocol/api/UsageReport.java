package pintail.protocol.api;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.UserName;

/** What shares held from {@code from} until {@code to}, the largest holder of memory first. */
public record UsageReport(Instant from, Instant to, List<Row> rows) {
    /**
     * One user, one pool, or one user in one pool: what the report is not split by is null.
     *
     * @param otherHours of each further resource, such as a site's licences
     */
    public record Row(
            @Nullable UserName user,
            @Nullable PoolPath pool,
            double memoryGibHours,
            double cpuHours,
            double gpuHours,
            SortedMap<String, Double> otherHours) {}
}
