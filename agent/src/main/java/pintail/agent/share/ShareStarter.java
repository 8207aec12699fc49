package pintail.agent.share;

import java.io.IOException;
import pintail.agent.enforce.Enforcer;
import pintail.agent.enforce.IsolationHandle;
import pintail.agent.launch.InputFeed;
import pintail.agent.launch.ScratchFolder;
import pintail.agent.launch.ShareLauncher;
import pintail.agent.launch.ShareSupervisor;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.files.IoFailures;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareStatus;
import pintail.transport.process.ProcessId;

/**
 * Launches a share: it records it, confines it and then releases its supervisor, so that no crash can start it
 * twice.
 */
public record ShareStarter(NodeName node, Enforcer enforcer, ShareLauncher launcher, ShareStore store) {
    /** Returns the share's record, which has an end if nothing was started. */
    ShareRecord start(ShareId id, Launch launch, ShareCommands commands, InputFeed input) {
        ShareCommands.StopRequest stopRequest = commands.stopRequest();
        if (stopRequest != null) {
            return neverStarted(id, stopRequest.cause(), stopRequest.detail());
        }
        IsolationHandle isolation = enforcer.isolations().apply(id);
        try {
            ScratchFolder scratch = launcher.scratchFor(id, launch);
            try (ShareSupervisor supervisor = launcher.prepare(id, launch, isolation, store.launchFiles(id), scratch)) {
                ProcessId process = supervisor.id();
                ShareRecord record = ShareRecord.launched(
                        id,
                        new ShareRecord.Placement(
                                process,
                                isolation,
                                launch.limits().memoryBytes(),
                                supervisor.attached(),
                                scratch,
                                supervisor.log(),
                                ShareRecord.FirstProcess.of(launch, process)));
                store.create(record);
                isolation.create(launch.limits());
                supervisor.release(input, commands::wake);
                return record;
            }
        } catch (IOException | RuntimeException failure) {
            isolation.remove();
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
