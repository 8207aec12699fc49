package pintail.jobdriver.process;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import pintail.protocol.daemon.Enforcement;
import pintail.transport.process.KernelFiles;

/**
 * Tells whether the kernel has killed a process of this share for memory. Under cgroup v1 the others live until the
 * agent notices, and what they produce meanwhile may be a failure that is not the item's fault, or half a result.
 */
public final class OomKills {
    private final @Nullable Path control;

    public OomKills() {
        String file = System.getenv(Enforcement.OOM_CONTROL_VARIABLE);
        control = file == null ? null : Path.of(file);
    }

    public boolean any() {
        try {
            return control != null && KernelFiles.field(KernelFiles.read(control), "oom_kill") > 0;
        } catch (UncheckedIOException closedToThisUser) {
            return false;
        }
    }
}
