package pintail.servicesmanager.instances;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import pintail.protocol.service.InstanceReport;

/** What a keeper has said lately. None of it is stored, since the keeper repeats it. */
final class Pulse {
    InstanceReport.Checks checks = InstanceReport.Checks.NONE;

    /** Since a check last ended, in ticks that really ran: a head that was away gives everyone their full time. */
    Duration silence = Duration.ZERO;

    boolean passedThisRound;

    /** The number of instances that its latest check comes to. */
    @Nullable
    Integer ask;
}
