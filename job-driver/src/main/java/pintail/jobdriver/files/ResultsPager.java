package pintail.jobdriver.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import pintail.jobdriver.journal.JournalReader;
import pintail.jobdriver.journal.LogFolder;
import pintail.jobdriver.journal.Summary;
import pintail.protocol.Json;
import pintail.protocol.files.FileQuery;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.units.Sizes;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Pages through results in item order. It keeps the indexes of the latest journals between queries. */
final class ResultsPager {
    private static final long PAGE_BYTES = 2 * Sizes.MIB;
    private static final int KEPT_JOURNALS = 16;

    /** Leaves room in the heap for the largest job beside them. */
    private static final long KEPT_RESULTS = 2_000_000;

    /** The least recently used comes first. */
    private final Map<LogFolder, JournalReader> kept = new LinkedHashMap<>();

    /** The JSON of a {@link ResultsPage}. Results pass through unparsed, since a tree can be thirty times their size. */
    JsonNode page(LogFolder folder, FileQuery.Results query) throws IOException {
        JournalReader known = kept.remove(folder);
        makeRoom();
        try (JournalReader journal = known != null ? known : new JournalReader(folder)) {
            journal.refresh();
            Summary summary = journal.summary();
            ArrayNode results = Json.MAPPER.createArrayNode();
            long bytes = 0;
            int index = summary.nextResult(query.from(), query.failedOnly());
            while (index >= 0 && results.size() < query.limit()) {
                byte[] result = journal.result(index).json();
                bytes += result.length;
                if (bytes > PAGE_BYTES && !results.isEmpty()) {
                    break;
                }
                results.addRawValue(new RawValue(new String(result, UTF_8)));
                index = summary.nextResult(index + 1L, query.failedOnly());
            }
            kept.put(folder, journal);
            Summary.Spooled spooled = summary.spooled();
            ObjectNode page = Json.MAPPER.valueToTree(new ResultsPage(
                    List.of(),
                    index < 0 ? null : Long.valueOf(index),
                    spooled == null ? null : spooled.items(),
                    summary.counts().done() + summary.carried(),
                    summary.counts().failed()));
            return page.set("results", results);
        }
    }

    private void makeRoom() {
        while (kept.size() >= KEPT_JOURNALS
                || kept.values().stream()
                                .mapToLong(journal -> journal.summary().results())
                                .sum()
                        > KEPT_RESULTS) {
            kept.remove(kept.keySet().iterator().next());
        }
    }
}
