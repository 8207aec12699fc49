package pintail.system.simulation;

import java.util.ArrayList;
import java.util.List;
import pintail.protocol.node.ShareStatus;

/** One user's runner on a node, with which all that user's job shares there stand still or die. */
final class SimulatedRunner {
    /** Well under the head's timeout for a process. A runner that is paused for longer never goes on. */
    private static final int MAX_PAUSE_MILLIS = 20_000;

    /** Over the head's timeout, so that either the agent or the head may be the first to give up. */
    private static final int SILENCE_MILLIS = 35_000;

    private final World world;
    private final List<SimulatedNode.Share> shares = new ArrayList<>();
    private long pausedUntil;

    SimulatedRunner(World world) {
        this.world = world;
    }

    private boolean paused() {
        return world.millis() < pausedUntil;
    }

    void host(SimulatedNode.Share share) {
        shares.add(share);
        if (paused()) {
            share.life.pause(pausedUntil - world.millis());
        }
    }

    /** The next share gets a new runner, which this object then stands for. */
    void kill() {
        pausedUntil = 0;
        shares.forEach(share -> share.end(ShareStatus.Cause.RUNNER_LOST, null, "its runner was killed"));
        shares.clear();
    }

    /** An agent does this before it stops a share. */
    void killIfPaused() {
        if (paused()) {
            kill();
        }
    }

    void pause(int millis) {
        if (paused()) {
            return;
        }
        long length = millis > MAX_PAUSE_MILLIS ? Integer.MAX_VALUE : millis;
        long until = world.millis() + length;
        pausedUntil = until;
        shares.forEach(share -> share.life.pause(length));
        world.after(SILENCE_MILLIS, () -> {
            if (pausedUntil == until) {
                killIfPaused();
            }
        });
    }
}
