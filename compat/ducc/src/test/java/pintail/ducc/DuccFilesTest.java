package pintail.ducc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pintail.cli.StandInHead.Answer;
import pintail.client.Works;
import pintail.protocol.text.QuotedList;
import pintail.protocol.work.Completion;

/** Files in the shapes that DUCC's users have, as editors save them. */
class DuccFilesTest extends DuccTestBase {
    private static final String JOB = """
        # Keys and values are apart by blanks.

        description                     Count words - at night
        driver_descriptor_CR            org.example.Shelf
        driver_descriptor_CR_overrides  from=${DUCC_HOME}/books \\
                                        rate=0.5
        process_DD\t\t\t${APP}/count.xml
        process_thread_count = 3
        process_memory_size: 2
        process_jvm_args                -Xmx200M -XX:+UseSerialGC -Dconfig=${APP}/a.properties
        process_per_item_time_max       7
        process_deployments_max         500
        classpath                       ${APP}/lib/*:${DUCC_HOME}/uima/*
        working_directory               ${APP}
        log_directory                   logs
        environment                     DEPTH=4 LD_LIBRARY_PATH=/opt/native
        scheduling_class                weekly
        attach_console                  no
        suppress_console_log
        timestamp
        wait_for_completion
        cancel_on_interrupt
        """;
    private static final String SERVICE = """
        service_request_endpoint   UIMA-AS:Counts:${Broker}
        process_DD\t\t   ${APP}/count.xml
        classpath                  ${APP}/lib/*
        process_jvm_args           -DBroker=tcp://b:1
        process_memory_size        3
        environment                DEPTH=4
        instances                  2
        autostart\t\t\t   true
        """;

    private enum Saved {
        CLEAN,
        WITH_BOM_AND_CRLF,
        WITH_TRAILING_BLANKS
    }

    private void save(String text, Saved how) throws IOException {
        environment.put("APP", Files.createDirectories(home.resolve("app")).toString());
        Files.writeString(
                home.resolve("file"),
                switch (how) {
                    case CLEAN -> text;
                    case WITH_BOM_AND_CRLF -> "\uFEFF" + text.strip().replace("\n", "\r\n");
                    case WITH_TRAILING_BLANKS -> text.replace("\n", " \t\r\n");
                });
    }

    @ParameterizedTest
    @EnumSource
    void bothCommandsSubmitWhatAJobFileStates(Saved how) throws IOException {
        save(JOB, how);
        head.on("POST /work", Answer.ok(Works.job().items(1L, 1, 0).ended(Completion.EndOfJob, "")));

        for (String command : List.of("ducc_submit", "submit")) {
            Outcome outcome = ducc(command, "-f", "file");

            assertThat(outcome.exitCode()).as(outcome.toString()).isZero();
            assertThat(outcome.out() + outcome.err())
                    .contains(command.equals("submit") ? "WARN: timestamp has no effect" : " id:12 rc:0");
            assertSent("POST /work", """
        {'kind': 'job', 'description': 'Count words - at night', 'driver_descriptor_CR': 'org.example.Shelf',
         'driver_descriptor_CR_overrides': 'from=~/pintail/books rate=0.5', 'process_descriptor_DD': '~/app/count.xml',
         'process_pipeline_count': '3', 'process_memory_size': '2', 'process_per_item_time_max': '7',
         'process_jvm_args': '-Xmx200M -XX:+UseSerialGC -Dconfig=~/app/a.properties', 'process_deployments_max': '500',
         'classpath': '~/app/lib/*:~/pintail/uima/*', 'working_directory': '~/app', 'log_directory': '~/app/logs',
         'env': {'DEPTH': '4', 'LD_LIBRARY_PATH': '/opt/native'}, 'scheduling_class': 'weekly',
         'suppress_console_log': true, 'cancel_unwatched': '5m'}""");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aUimaAsServiceFileIsReadBeforeItIsRefused(Saved how) throws IOException {
        save(SERVICE, how);

        Outcome outcome = run("ducc_services --register file --debug");

        assertThat(outcome.out()).startsWith("""
        WARN: undefined placeholder ${Broker} not replaced
        autostart = true
        classpath = ~/app/lib/*
        debug = true
        environment = DEPTH=4
        instances = 2
        process_descriptor_DD = ~/app/count.xml
        process_jvm_args = -DBroker=tcp://b:1
        process_memory_size = 3
        service_request_endpoint = UIMA-AS:Counts:${Broker}
        Service Register failed - process_descriptor_DD needs UIMA-AS""".replace("~", home.toString()));
        assertThat(outcome.exitCode()).isEqualTo(1);
    }

    @Test
    void aMisspeltKeyNamesTheNearest() throws IOException {
        save("service_lingers 5", Saved.CLEAN);
        assertRefused(
                "ducc_services --register file",
                "Cannot initialize: ",
                "unknown key 'service_lingers': did you mean service_linger?");
    }

    @Test
    void anyWordsSurviveBeingJoinedIntoAList() {
        Random random = new Random(7);
        for (int round = 0; round < 1000; round++) {
            List<String> words = Stream.generate(() -> random.ints(random.nextInt(5), 0, 7)
                            .mapToObj(i -> "a \"'\\$\n".substring(i, i + 1))
                            .collect(joining()))
                    .limit(random.nextInt(4))
                    .toList();
            assertThat(QuotedList.split(QuotedList.join(words))).isEqualTo(words);
        }
    }
}
