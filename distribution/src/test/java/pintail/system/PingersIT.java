package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.StartMode;
import pintail.protocol.work.WorkState;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;
import pintail.system.support.Service;

/** Services that are checked by subclasses of DUCC's {@code AServicePing}. */
@Extended
class PingersIT extends OnSharedCluster {
    /** Files in the folder that is its argument tell it what to do. */
    private static final String SOURCE = """
            import java.nio.file.*;
            import org.apache.uima.ducc.common.*;

            public class Ping extends org.apache.uima.ducc.cli.AServicePing {
                private Path folder;
                private String endpoint;

                public void init(String arguments, String endpoint) {
                    folder = Paths.get(arguments);
                    this.endpoint = endpoint;
                    doLog("init", "pinging service", service_id);
                }

                public IServiceStatistics getStatistics() {
                    if (folder.resolve("die").toFile().delete()) Runtime.getRuntime().halt(3);
                    if (folder.resolve("hang").toFile().delete()) while (true) java.util.concurrent.locks.LockSupport.park();
                    return new ServiceStatistics(Files.exists(folder.resolve("alive")), false, endpoint + " pid " + ProcessHandle.current().pid());
                }

                private Long[] all() { return (Long[]) smState.get("all-instances"); }

                public int getAdditions() { return Files.exists(folder.resolve("busy")) && all().length < 2 ? 1 : 0; }

                public Long[] getDeletions() { return Files.exists(folder.resolve("busy")) ? null : new Long[] {all()[0]}; }

                public boolean isAutostart() { return !Files.exists(folder.resolve("idle")); }

                public void stop() { folder.resolve("stopped").toFile().mkdir(); }
            }
            """;

    private Path folder;

    @BeforeEach
    void compileThePinger() throws IOException {
        folder = Files.createTempDirectory(me.folder(), "pinger");
        Path source = Files.writeString(folder.resolve("Ping.java"), SOURCE);
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-cp",
                                me.installation()
                                        .resolve("lib/pintail.uima.jar")
                                        .toString(),
                                source.toString()))
                .isZero();
    }

    @AfterEach
    void unregister() {
        assertThat(api.send("DELETE", "/api/v1/services/pinged", "").statusCode())
                .isEqualTo(200);
        await().until(() -> api.nodes().stream().allMatch(node -> node.details().shares() == 0));
    }

    private Service register(String options, String... command) {
        String name = folder.getFileName().toString();
        return Service.register(
                api,
                me,
                "pinged",
                "--autostart --ping-classpath " + name + " --ping-arguments " + name + " " + options,
                command);
    }

    private static String note(ServiceView service) {
        return service.replicas().instances().isEmpty()
                ? ""
                : service.replicas().instances().get(0).note();
    }

    @Test
    void aPingerGatesADependantAndSetsTheNumberOfInstances() throws IOException {
        Service service = register(
                "--ping-class Ping --env SLOT=s${DUCC_SERVICE_INSTANCE} --",
                "sh",
                "-c",
                "echo \"$0 $SLOT\"; exec sleep 1000",
                "a${DUCC_SERVICE_INSTANCE}");
        WorkId dependant = api.submit(Map.of(
                "kind",
                "reservation",
                "command",
                List.of("true"),
                "memory",
                "64M",
                "cpus",
                "0.1",
                "needs",
                "pinged",
                "working_directory",
                folder.toString(),
                "log_dir",
                "logs"));
        service.awaitView(view -> note(view).startsWith("not alive: pinged pid"));
        assertThat(api.work(dependant).state()).isEqualTo(WorkState.WaitingForServices);

        Files.createFile(folder.resolve("alive"));
        assertThat(api.awaitCompleted(dependant).status().succeeded()).isTrue();
        assertThat(note(service.view())).startsWith("not healthy: pinged pid");

        Files.createFile(folder.resolve("busy"));
        service.awaitInstances(2);
        assertThat(service.view().replicas().wanted()).isEqualTo(2);
        assertThat(service.ducc("logs", "").succeeded().out())
                .contains("a0 s0", "a1 s1", "pinging service " + service.view().id());

        Files.delete(folder.resolve("busy"));
        service.awaitInstance();
        assertThat(folder.resolve("stopped")).exists();

        Files.createFile(folder.resolve("idle"));
        service.awaitView(view -> view.control().mode() == StartMode.ON_DEMAND);
    }

    @Test
    void thePingerOfAServiceElsewhereIsReplacedWhenItDiesOrHangs() throws IOException {
        Files.createFile(folder.resolve("alive"));
        Service service = register("--ping-class Ping --ping-log false --check-timeout 2s");
        WorkId instance = service.awaitInstance().work();

        for (String fault : List.of("die", "hang")) {
            String before = note(service.awaitView(view -> note(view).contains(" pid ")));
            Files.createFile(folder.resolve(fault));
            service.awaitView(
                    view -> note(view).contains(" pid ") && !note(view).equals(before));
        }

        assertThat(service.awaitInstance().work()).isEqualTo(instance);
        assertThat(service.ducc("logs", "").succeeded().out())
                .contains("exited with code 3", "no answer within 2s")
                .doesNotContain("pinging service");
    }

    @Test
    void aMissingClassFailsTheLaunchAndAnotherCheckCanTakeItsPlace() {
        Service service = register("--ping-class org.example.Absent -- sleep 1000");

        assertThat(service.awaitView(view -> !view.control().enabled())
                        .control()
                        .reason())
                .contains("could not be launched", "the class org.example.Absent is not on the classpath");

        service.ducc("modify", "--check-command true").succeeded();
        assertThat(service.view().registration().scale().maxInstances()).isOne();
    }
}
