package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;

/** What a retry keeps of the earlier job, and where that is kept meanwhile. */
@Extended
class RetryIT extends OnSharedCluster {
    @Test
    void aRetryHasAllTheVariablesOfTheEarlierJob() throws IOException {
        WorkView first = me.with("INHERITED", "kept-1")
                .runJob(
                        "--range 1-1 --env TMPDIR=/var/tmp --env PYTHONUNBUFFERED=0 --env DUCC_UMASK=022 --no-replace --shell",
                        "echo $INHERITED $TMPDIR $PYTHONUNBUFFERED $ADDED; [ -n \"$ADDED\" ]");

        me.with("INHERITED", "other").ducc("retry last --wait --env ADDED=yes").succeeded();

        assertThat(me.ducc("results last").out()).isEqualTo("kept-1 /var/tmp 0 yes\n");
        Path saved = Path.of(first.spec().logDirectory(), "environment.json");
        assertThat(Files.getPosixFilePermissions(saved)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        Files.delete(saved);
        me.ducc("retry " + first.id()).refused(1, "--current-env");
        me.ducc("retry --dry-run --current-env " + first.id()).succeeded();
    }

    @Test
    void anEnvironmentLeavesTheStoreWithItsWork() {
        Map<String, String> secrets = Map.of("PATH", "/usr/bin:/bin", "KEY", "hunter2-inherited");
        List<String> given = List.of("GIVEN=hunter2-given");
        WorkId program = api.submit(Map.of(
                "kind",
                "reservation",
                "shell",
                "sleep 600",
                "inherited_env",
                secrets,
                "env",
                given,
                "log_dir",
                me.folder().resolve("logs").toString()));
        WorkId neverStarted = api.submit(Map.of(
                "range",
                "1-1",
                "shell",
                "echo $KEY $GIVEN {}",
                "inherited_env",
                secrets,
                "environment",
                given,
                "after_any",
                program,
                "log_dir",
                me.folder().resolve("logs").toString()));
        WorkId schedule = api.submit(Map.of(
                "range",
                "1-1",
                "shell",
                "true",
                "cron",
                "@yearly",
                "inherited_env",
                secrets,
                "env",
                given,
                "log_dir",
                me.folder().resolve("logs").toString()));
        me.with("KEY", "hunter2-service")
                .ducc("service register secretive --autostart --memory 64M -- sleep 600")
                .succeeded();
        assertThat(api.backupText()).contains("hunter2-inherited", "hunter2-given", "hunter2-service");

        List.of(schedule, neverStarted, program).forEach(id -> api.send("DELETE", "/api/v1/work/" + id, ""));
        api.send("DELETE", "/api/v1/services/secretive", "");

        await().until(() -> !api.backupText().contains("hunter2"));
        me.ducc("retry --wait " + neverStarted).succeeded();
        assertThat(me.ducc("results last").out()).isEqualTo("hunter2-inherited hunter2-given 1\n");
        await().until(() -> !api.backupText().contains("hunter2"));
    }

    @Test
    void aPrerequisiteHoldsUntilItOrARetryOfItHasSucceeded() {
        WorkId first = me.runJob("--range 1-1 -- test -e made-{}").id();
        WorkId second = me.submit("submit --range 1-1 --after " + first + " -- cp made-{} copied");
        WorkId third = me.submit("submit --range 1-1 --after " + second + " -- mv copied moved-{}");

        me.ducc("retry " + second).refused(1, "after job " + first + ", which has not succeeded");
        me.ducc("retry --dry-run --after none " + second).succeeded();

        me.write("made-1", "made\n");
        WorkId hold = api.submit(Map.of("kind", "reservation", "memory", "64M"));
        me.submit("retry --after-any " + hold + " " + first);
        me.submit("retry " + second);
        WorkId last = me.submit("retry " + third);
        assertThat(api.work(last).status().reason()).startsWith("it starts after work ");
        api.send("DELETE", "/api/v1/work/" + hold, "");

        assertThat(api.awaitCompleted(last).status().succeeded()).isTrue();
        assertThat(me.lines("moved-1")).containsExactly("made");
    }
}
