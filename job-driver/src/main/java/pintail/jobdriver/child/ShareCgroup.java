package pintail.jobdriver.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.runner.CgroupFiles;
import pintail.transport.process.KernelFiles;

/** What a runner can see of a share's cgroup. One that is missing or closed to the user tells nothing. */
public record ShareCgroup(CgroupFiles files, int spawners) {

    /**
     * Whether the kernel has killed a process of this share for memory. The others may live until the agent notices, and
     * what they produce meanwhile may be a failure that is not the item's fault, or half a result.
     */
    public boolean hasOomKills() {
        return KernelFiles.field(read(files.oomKills()), "oom_kill") > 0;
    }

    boolean holdsOnlySpawners() {
        return read(files.tasks()).equals(spawners + "\n");
    }

    private static String read(@Nullable String file) {
        if (file == null) {
            return "";
        }
        byte[] text = new byte[256];
        try (InputStream content = new FileInputStream(file)) {
            return new String(text, 0, Math.max(0, content.read(text)), UTF_8);
        } catch (IOException goneOrClosed) {
            return "";
        }
    }
}
