package pintail.launcher.daemons;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import pintail.client.Failure;
import pintail.client.LocalHost;
import pintail.protocol.state.StateFolder;

/**
 * The file that says which host runs the cluster of a state folder, which may be in a home that several hosts share.
 */
record HostClaim(Path folder) {
    boolean exists() {
        return Files.exists(folder.resolve(StateFolder.HOST));
    }

    /** Another host's locks and pids mean nothing here. */
    void refuseIfForeign() throws IOException {
        String holder =
                exists() ? Files.readString(folder.resolve(StateFolder.HOST)).strip() : "";
        if (!holder.isEmpty() && !holder.equals(LocalHost.name())) {
            throw Failure.failed("the state folder " + folder + " is held by the host " + holder
                    + ": run this command there, or remove " + folder.resolve(StateFolder.HOST)
                    + " if that host is gone for good");
        }
    }

    void make() throws IOException {
        Files.writeString(folder.resolve(StateFolder.HOST), LocalHost.name() + "\n");
    }

    void release() throws IOException {
        Files.deleteIfExists(folder.resolve(StateFolder.PORTS));
        Files.deleteIfExists(folder.resolve(StateFolder.STANDBY));
        Files.deleteIfExists(folder.resolve(StateFolder.HOST));
    }
}
