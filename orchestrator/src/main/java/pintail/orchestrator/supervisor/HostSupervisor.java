package pintail.orchestrator.supervisor;

import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Resources;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.uima.UimaJob;

/** Says how large a share a job's driver needs, while the job has none. The name is DUCC's: the share hosts the driver. */
public final class HostSupervisor {
    private final Resources driverShare;

    public HostSupervisor(Settings settings) {
        this.driverShare = Resources.of(settings.size(Setting.DRIVER_MEMORY), 0);
    }

    /** The share to ask for, if this is a job with no driver. */
    public @Nullable Resources shareWantedBy(Work work) {
        long reader = work.uima().map(UimaJob::readerMemory).orElse(0L);
        return work.lacksDriver() ? driverShare.plus(Resources.of(reader, 0)) : null;
    }

    /** The job then asks for another, which resumes from the journal. */
    void driverEnded(OrMap map, WorkProcess driver) {
        Work job = map.get(driver.id().work());
        map.put(job.with(job.status().withProgress(job.status().progress().withDriver(0))));
    }
}
