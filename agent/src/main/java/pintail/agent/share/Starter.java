package pintail.agent.share;

import java.io.IOException;
import pintail.agent.enforce.Enforcer;
import pintail.agent.enforce.Site;
import pintail.agent.launch.InputFeed;
import pintail.agent.launch.Launcher;
import pintail.agent.launch.Scratch;
import pintail.agent.launch.Supervisor;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.files.IoFailures;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.ProcessId;

/** Takes a share from an order to a running supervisor, in an order of steps that no crash can repeat. */
public record Starter(NodeName node, Enforcer enforcer, Launcher launcher, ShareStore store) {
    /** Answers with the share's record, which has an end if nothing was started. */
    ShareRecord start(ShareId id, Launch launch, Wishes wishes, InputFeed input) {
        Wishes.Ending ending = wishes.ending();
        if (ending != null) {
            return neverStarted(id, ending.cause(), ending.detail());
        }
        Site site = enforcer.sites().apply(id);
        try {
            Scratch scratch = launcher.scratchFor(id, launch);
            try (Supervisor supervisor = launcher.prepare(id, launch, site, store.launchFiles(id), scratch)) {
                ProcessId process = supervisor.id();
                ShareRecord record = ShareRecord.launched(
                        id,
                        new ShareRecord.Placement(
                                process,
                                site,
                                launch.limits().memoryBytes(),
                                supervisor.attached(),
                                scratch,
                                supervisor.log(),
                                ShareRecord.FirstProcess.of(launch, process)));
                store.create(record);
                site.create(launch.limits());
                supervisor.release(input, wishes::nudge);
                return record;
            }
        } catch (IOException | RuntimeException failure) {
            site.remove();
            String why = failure instanceof IOException io ? IoFailures.reason(io) : failure.getMessage();
            return neverStarted(id, ShareStatus.Cause.LAUNCH_FAILED, why + " on node " + node);
        }
    }

    private ShareRecord neverStarted(ShareId id, ShareStatus.Cause cause, String detail) {
        ShareRecord record = ShareRecord.neverStarted(id, cause, detail);
        store.saveIfPossible(record);
        return record;
    }
}
