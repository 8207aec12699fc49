package pintail.agent.share;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import pintail.agent.launch.LaunchFiles;
import pintail.protocol.NodeName;
import pintail.protocol.node.ShareStatus.Cause;
import pintail.protocol.node.ShareStatus.End;
import pintail.protocol.units.Durations;
import pintail.transport.process.ProcessId;

/** Works out how a share ended, from what its launch left on disk. */
record EndExplainer(
        NodeName node, ProcessId supervisor, LaunchFiles files, OutputRelays relays, BooleanSupplier inputCut) {

    /** {@code stopReason} is why the agent ended it, if it did. */
    End explain(boolean started, @Nullable End stopReason, Optional<RemainingProcesses> remaining) throws IOException {
        OptionalLong exit = files.exitCode();
        Integer code = started && exit.isPresent() ? (int) exit.getAsLong() : null;
        if (stopReason != null) {
            return new End(stopReason.cause(), code, stopReason.detail());
        }
        if (code != null) {
            return streamCut()
                    .or(() -> remaining.flatMap(RemainingProcesses::cut))
                    .map(why -> new End(Cause.STREAM_CUT, code, why))
                    .orElse(new End(
                            Cause.EXITED,
                            code,
                            remaining.flatMap(RemainingProcesses::remark).orElse("")));
        }
        if (exit.isPresent()) {
            String complaint = files.launchError();
            String why = complaint.isEmpty() ? "the launch ended with code " + exit.getAsLong() : complaint;
            return new End(Cause.LAUNCH_FAILED, null, why + " on node " + node);
        }
        if (!supervisor.ofThisBoot()) {
            return new End(Cause.LOST, null, "node " + node + " was rebooted");
        }
        return new End(
                Cause.LOST,
                null,
                started
                        ? "its supervisor on node " + node + " was killed or could not record the exit code"
                        : "its launch on node " + node + " was interrupted");
    }

    static End withSurvivors(End end, NodeName node, Duration killTimeout) {
        String survivors =
                "SIGKILL has not ended all its processes on node " + node + " within " + Durations.format(killTimeout);
        return new End(
                end.cause(), end.exitCode(), end.detail().isEmpty() ? survivors : end.detail() + "; " + survivors);
    }

    private Optional<String> streamCut() throws IOException {
        if (inputCut.getAsBoolean()) {
            return Optional.of(
                    "its stdin was cut: the agent of node " + node + " stopped before it had passed on all input");
        }
        return relays.cut().map(why -> why + " on node " + node);
    }
}
