package pintail.orchestrator.worklog;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import pintail.orchestrator.MapWriter;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.protocol.Refusal;
import pintail.protocol.WorkId;

/** What {@link WorkLogs} reads of the catalog, and the one thing that it asks of the writer. */
public record LoggedWork(WorkCatalog catalog, Supplier<MapWriter> writer) {
    Optional<Work> find(WorkId id) {
        try {
            return Optional.of(catalog.get(id));
        } catch (Refusal refusal) {
            if (refusal.code() == Refusal.Code.NOT_FOUND) {
                return Optional.empty();
            }
            throw refusal;
        }
    }

    List<WorkProcess> processesOf(WorkId id) {
        return catalog.processesOf(id);
    }

    /** Makes {@code log_directory} name the folders that were claimed. Work that has left the map returns to it briefly. */
    void recordFolders(Map<WorkId, String> folders) {
        if (folders.isEmpty()) {
            return;
        }
        List<Claim> claims = folders.entrySet().stream()
                .flatMap(folder ->
                        find(folder.getKey())
                                .map(work -> new Claim(work, processesOf(work.id()), folder.getValue()))
                                .stream())
                .toList();
        writer.get().run(map -> claims.forEach(claim -> claim.record(map)));
    }

    private record Claim(Work work, List<WorkProcess> processes, String folder) {
        void record(OrMap map) {
            Optional<Work> present = map.find(work.id());
            Work latest = present.orElse(work);
            if (latest.folder().isEmpty() && (present.isPresent() || work.completed())) {
                if (present.isEmpty()) {
                    processes.forEach(map::note);
                }
                map.put(latest.with(latest.status().withLogDirectory(folder)));
            }
        }
    }
}
