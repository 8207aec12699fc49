package pintail.system.uima;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.uima.ducc.cli.AServicePing;
import org.apache.uima.ducc.cli.ServiceStatistics;
import org.apache.uima.ducc.common.IServiceStatistics;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.protocol.work.WorkState;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;
import pintail.system.support.Outcome;
import pintail.system.support.Shell;

/** DUCC's commands for users, as a script runs them. */
@Extended
class DuccCommandsIT extends OnSharedCluster {
    private static final String PROCESS =
            "ducc_process_submit --process_memory_size 64M --cpus 0.1 --process_executable ";

    /** The service is alive once its instance has made the file that the arguments name. */
    public static final class FilePing extends AServicePing {
        private Path file;

        @Override
        public void init(String arguments, String endpoint) {
            file = Path.of(arguments);
        }

        @Override
        public IServiceStatistics getStatistics() {
            return new ServiceStatistics(Files.exists(file), true, "looked for " + file);
        }

        @Override
        public void stop() {}
    }

    private static WorkId idIn(Outcome submitted) {
        return new WorkId(Long.parseLong(Pattern.compile("(\\d+) submitted")
                .matcher(submitted.out())
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(submitted))
                .group(1)));
    }

    private Shell jobOf(String... items) {
        UimaFolder folder = UimaFolder.of(me, UimaExample.in(me).lib(), items);
        folder.shell()
                .write(
                        "a.job",
                        folder.options().entrySet().stream()
                                .map(option -> option.getKey() + " " + option.getValue() + "\n")
                                .collect(joining()));
        return folder.shell();
    }

    @Test
    void aJobShowsItsConsoleAndWhereItsErrorsAre() throws IOException {
        Shell shell = jobOf("one", "throw").with("DUCC_SAVE_SPECIFICATION", "true");

        Outcome job = shell.bash("ducc_submit -f a.job -attach_console");

        WorkId id = idIn(job);
        Path logs = shell.folder().resolve("logs/" + id);
        assertThat(job.out())
                .containsSubsequence(
                        "Job " + id + " submitted\n",
                        "[JP1] working on one\n",
                        "id:" + id + " state:Completed total:2 done:1 error:1",
                        "id:" + id + " file:" + logs.resolve("jd.err.log") + "\n",
                        "id:" + id + " rc:1\n");
        assertThat(job.code()).isEqualTo(1);
        assertThat(Files.readString(logs.resolve("jd.err.log"))).contains("cannot bear throw");
        assertThat(logs.resolve("job-specification.properties")).exists();
    }

    @Test
    void aMonitorSeesItsJobCancelled() {
        WorkId id = idIn(jobOf("stall").bash("ducc_submit -f a.job").succeeded());
        Shell.Running monitor = me.launch("", List.of("bash", "-c", "ducc_monitor --id " + id));

        assertThat(me.bash("ducc_cancel --id " + id + " --reason enough")
                        .succeeded()
                        .out())
                .isEqualTo("Job " + id + " canceled\n");

        Outcome seen = monitor.finish();
        assertThat(seen.out()).containsSubsequence("state:Completed", "rationale:canceled by ", ": enough\n", "rc:1\n");
        assertThat(seen.code()).isEqualTo(1);
    }

    @Test
    void aReservationHoldsAWholeNode() {
        Outcome reserved = me.bash("ducc_reserve --memory_size 1").succeeded();

        WorkView work = api.work(idIn(reserved));
        assertThat(work.position().schedulingClass()).isEqualTo("reserve");
        assertThat(reserved.out()).endsWith("\nNode: " + work.processes().get(0).node() + "\n");
        assertThat(me.bash("ducc_unreserve --id " + work.id()).succeeded().out())
                .isEqualTo("Reservation " + work.id() + " canceled\n");
        assertThat(api.awaitCompleted(work.id()).status().completion()).isEqualTo(Completion.CanceledByUser);
    }

    @Test
    void anAttachedProcessHasTheCommandsStreamsButNotItsVariables() {
        me.write("echo.sh", "read -r line; echo \"$line [$MINE] [$GIVEN]\"; echo aside >&2; exit 5");

        Outcome outcome = me.with("MINE", "secret")
                .bash("echo typed | " + PROCESS
                        + "sh --process_executable_args echo.sh --environment GIVEN=1 --attach_console");

        assertThat(outcome.out())
                .contains("\ntyped [] [1]\n", " remote:", " state:Assigned\n", " state:Running\n")
                .endsWith(" rc:5\n");
        assertThat(outcome.err()).isEqualTo("aside\n");
        assertThat(outcome.code()).isEqualTo(5);
    }

    @Test
    void anInterruptCancelsWhenAsked() {
        Shell.Running command = me.launch(
                "",
                List.of(
                        "bash",
                        "-c",
                        "exec " + PROCESS + "sleep --process_executable_args 1000 --cancel_on_interrupt"));
        WorkId id = await().until(
                        () -> api.allWork().stream()
                                .filter(work -> work.state() == WorkState.Running
                                        && work.spec().command().equals(List.of("sleep", "1000")))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .id();

        command.process().destroy();

        assertThat(command.finish().out()).contains("its ducc_process_submit was interrupted");
        assertThat(api.work(id).status().completion()).isEqualTo(Completion.CanceledByUser);
    }

    @Test
    void viaduccWorksThroughLinksEvenOneThatHidesJava() {
        me.bash("mkdir links && ln -s \"$(command -v viaducc)\" links/viaducc && ln -s viaducc links/java")
                .succeeded();

        assertThat(me.bash("links/viaducc sh -c 'exit 4'").code()).isEqualTo(4);
        Outcome java = me.bash(
                        "PATH=$PWD/links:${JAVA_HOME:-/nowhere}/bin:$PATH JAVA_HOME= java -DDUCC_ATTACH_CONSOLE -version")
                .succeeded();
        assertThat(java.out()).contains("Managed Reservation");
        assertThat(java.err()).contains("Runtime Environment");
    }

    @Test
    void aProcessStartsTheServiceThatItDependsOnAndWaitsForItsPinger() {
        me.write("serve.sh", "touch \"up-$1\"; exec sleep 999");
        me.write("a.service", """
        service_request_endpoint CUSTOM:file:1
        process_executable       sh
        process_executable_args  serve.sh ${DUCC_SERVICE_INSTANCE}
        process_memory_size      64M
        service_ping_class       %s
        service_ping_arguments   up-0
        service_ping_classpath   %s
        check_interval           200ms
        """.formatted(
                        FilePing.class.getName(),
                        Path.of(System.getProperty("pintail.home")).resolveSibling("test-classes")));
        assertThat(me.bash("ducc_services --register a.service").succeeded().out())
                .matches("Service Register succeeded - Registered - CUSTOM:file:1 ID\\[\\d+]\n");
        try {
            me.bash(
                            PROCESS
                                    + "test --process_executable_args '-f up-0' --service_dependency CUSTOM:file:1 --wait_for_completion")
                    .succeeded();

            assertThat(me.bash("ducc_services --query").out())
                    .contains(
                            "Service State     : Available\n",
                            "Start Mode        : reference, Enabled\n",
                            "looked for up-0");
            assertThat(me.bash("ducc_services --ignore_references CUSTOM:file:1")
                            .succeeded()
                            .out())
                    .contains("Available, manual, Enabled");
        } finally {
            me.bash("ducc_services --unregister CUSTOM:file:1").succeeded();
        }
    }
}
