package pintail.servicesmanager.instances;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import pintail.protocol.service.InstanceReport;

/** What an instance's sidecar has reported lately. None of it is stored, since the sidecar repeats it. */
final class LastProbeState {
    InstanceReport.Checks checks = InstanceReport.Checks.NONE;

    /** Since a check last ended, in ticks that really ran: a head that was away gives everyone their full time. */
    Duration silence = Duration.ZERO;

    boolean passedThisRound;

    /** When its sidecar last said that it waits for its lock. Its time to initialize counts from then. */
    Instant lockedOut = Instant.MIN;

    /** The number of instances that its latest check comes to. */
    @Nullable
    Integer ask;
}
