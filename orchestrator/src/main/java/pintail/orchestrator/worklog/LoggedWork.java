package pintail.orchestrator.worklog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import pintail.orchestrator.map.EnvironmentState;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.publication.WorkCatalog;
import pintail.orchestrator.store.SqlStore;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.WorkId;
import pintail.protocol.text.Refusal;

/** Gives {@link WorkLogs} the work that it logs, and records the log folders and saved environments that result. */
public record LoggedWork(WorkCatalog catalog, SqlStore store, Supplier<MapWriter> writer) {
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

    /**
     * Makes {@code log_directory} name the folders that were claimed. Work that has left the map returns to it briefly.
     */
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

    /**
     * The store needs these works' environments no longer than they run. Work that has left the map stays out of it.
     */
    void releaseEnvironments(List<WorkId> ids) {
        if (ids.isEmpty()) {
            return;
        }
        List<WorkId> pruned = writer.get().call(map -> {
            List<WorkId> absent = new ArrayList<>();
            ids.forEach(id -> map.find(id).ifPresentOrElse(work -> release(map, work), () -> absent.add(id)));
            return absent;
        });
        store.changeCompleted(pruned, work -> released(work).withoutNeedlessEnvironment());
    }

    /** For running work this is worth no commit, since the next head would only have the file written again. */
    private static void release(OrMap map, Work work) {
        if (work.completed()) {
            map.put(released(work));
        } else {
            map.putUnsaved(released(work));
        }
    }

    private static Work released(Work work) {
        return work.with(work.spec().with(EnvironmentState.RELEASED));
    }

    private record Claim(Work work, List<WorkProcess> processes, String folder) {
        void record(OrMap map) {
            Optional<Work> present = map.find(work.id());
            Work latest = present.orElse(work);
            if (latest.folder().isEmpty() && (present.isPresent() || work.completed())) {
                if (present.isEmpty()) {
                    processes.forEach(map::putUnsaved);
                }
                map.put(latest.with(latest.status().withLogDirectory(folder)));
            }
        }
    }
}
