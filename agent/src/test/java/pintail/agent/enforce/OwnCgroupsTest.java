package pintail.agent.enforce;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class OwnCgroupsTest {
    @Test
    void findsJointControllersAndMountsOfASubtree() {
        OwnCgroups own = new OwnCgroups("3:cpu,cpuacct:/a:b\n2:memory:/docker/c1/inner\n1:pids:/\n0::/x\n", """
                30 27 0:30 / /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct
                31 27 0:31 /docker/c1 /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory
                32 27 0:32 / /mnt/the\\040tree rw - cgroup2 none rw
                """);

        assertThat(own.v1("cpu")).isEqualTo(own.v1("cpuacct")).contains(Path.of("/sys/fs/cgroup/cpu,cpuacct/a:b"));
        assertThat(own.v1("memory")).contains(Path.of("/sys/fs/cgroup/memory/inner"));
        assertThat(own.v1("pids")).isEmpty();
        assertThat(own.v2()).contains(Path.of("/mnt/the tree/x"));
    }

    @Property(tries = 200, seed = "1")
    void aMountPointMayHoldWhatTheKernelEscapes(
            @ForAll @Chars({'a', ' ', '-', '\\', '\t', '\n', '$', '0', '4', 'é'}) String name) {
        String escaped = name.replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
        OwnCgroups own = new OwnCgroups("0::/x\n", "32 27 0:32 / /m" + escaped + " rw shared:9 - cgroup2 none rw\n");

        assertThat(own.v2()).contains(Path.of("/m" + name, "x"));
    }
}
