package pintail.protocol.runner;

import org.jspecify.annotations.Nullable;

/**
 * The files of a share's cgroup that its runner reads. A share without a cgroup has neither.
 *
 * @param oomKills has the line {@code oom_kill N}
 * @param tasks counts the share's processes and threads
 */
public record CgroupFiles(
        @Nullable String oomKills, @Nullable String tasks) {
    public static final CgroupFiles NONE = new CgroupFiles(null, null);
}
