package pintail.protocol.daemon;

import java.time.Instant;
import java.util.List;

/** The version, clock and disks of the head or an agent, for {@code ducc doctor}. */
public record DaemonFacts(Software software, long pid, Instant started, Instant clock, List<Disk> disks) {
    /**
     * A build is a checksum of Pintail's code.
     *
     * @param installedBuild what a restart would run; empty if the installation is gone
     */
    public record Software(String version, String build, String installedBuild) {}

    /** The file system that holds a folder. A total of 0 means that it cannot be measured. */
    public record Disk(String folder, long freeBytes, long totalBytes) {}
}
