package pintail.orchestrator.search;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.protocol.PoolPath;
import pintail.protocol.UserName;
import pintail.protocol.work.WorkKind;

/** Which work a search wants. The {@code words} are in lower case. */
public record Filter(
        List<String> words,
        @Nullable WorkKind kind,
        Set<Stage> stages,
        @Nullable UserName user,
        @Nullable PoolPath pool) {

    boolean accepts(WorkSummary summary) {
        return stages.contains(summary.stage())
                && (kind == null || kind == summary.kind())
                && (user == null || user.equals(summary.work().user()))
                && (pool == null
                        || pool.contains(
                                summary.work().spec().terms().standing().pool()))
                && (words.isEmpty() || words.stream().allMatch(summary.words()::contains));
    }
}
