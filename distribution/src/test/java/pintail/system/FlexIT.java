package pintail.system;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.NodeName;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.flex.FlexView;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.WorkState;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.Needs;
import pintail.system.support.Outcome;
import pintail.system.support.Sandbox;
import pintail.system.support.Shell;
import tools.jackson.databind.JsonNode;

/** Real Hadoop on two local nodes. It is one story, since YARN is slow to start. */
@Extended
class FlexIT {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final long CONTAINER = 640 * Sizes.MIB;
    private static final String LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    /** Outside the sandbox, whose name has a blank, which YARN cannot bear. */
    @TempDir
    Path plain;

    private Sandbox sandbox;
    private Shell me;
    private Api api;

    @Test
    void yarnGrowsShrinksRecoversAndLeavesNothing() throws IOException {
        String hadoop = System.getProperty("pintail.hadoop");
        Needs.that(Files.isDirectory(Path.of(hadoop)), "needs Hadoop, which the build fetches from Maven Central");
        Files.setPosixFilePermissions(plain, PosixFilePermissions.fromString("rwxrwxrwx"));
        try (Sandbox opened = new Sandbox()) {
            sandbox = opened;
            me = sandbox.shell();
            me.with("FROM", hadoop)
                    .bash("cp -r \"$FROM\" hadoop && chmod -R a+rX hadoop")
                    .succeeded();
            api = sandbox.up("--nodes 2 --memory 4G --cpus 5").api();
            start();
            theZeroNodeManagerGrowsThenGivesWayToAJob();
            whatIsKilledComesBack();
            flexdownFreesEverything();
        }
    }

    /** In a class that is never preempted, so that a job has to wait for what YARN gives back. */
    private void start() {
        if (Needs.isRoot()) {
            me.ducc("flex start --hadoop hadoop").refused(1, "can run code as root");
        }
        Outcome started = me.ducc(
                        "flex start --trusted-network --hadoop hadoop --class fixed --profile small=1/512M --instances small=1 --nodemanager 0.2/512M"
                                + " --resourcemanager 0.2/768M --service-size web=0.1/64M"
                                + " --property yarn.nodemanager.disk-health-checker.enable=false"
                                + (Needs.isRoot() ? " --as nobody" : " --allow-root"),
                        "--log-dir",
                        plain.toString(),
                        "--java-home",
                        System.getProperty("java.home"),
                        "--env",
                        "HADOOP_OPTS=" + LIGHT_JVM,
                        "--service",
                        "web=grep -q resource-tracker \"$HADOOP_CONF_DIR/yarn-site.xml\" && exec sleep 1000")
                .succeeded();
        assertThat(started.err()).contains("no authentication");
        assertThat(flex("flexup", "{'profile': 'zero', 'instances': 1, 'constraints': ['hostname LIKE n[12]']}"))
                .isEqualTo(202);
        assertThat(flex("flexupservice", "{'serviceName': 'web', 'instances': 1}"))
                .isEqualTo(202);
        for (String bad : List.of(
                "{'instances': 1}",
                "{'profile': 'huge', 'instances': 1}",
                "{'profile': 'zero', 'instances': 0}",
                "{'profile': 'zero', 'instances': 1, 'constraints': ['a LIKE b', 'c LIKE d']}")) {
            assertThat(flex("flexup", bad)).as(bad).isEqualTo(400);
        }
        awaitView(FlexIT::allActive);
        assertThat(api.get("/api/state", JsonNode.class).get("activeTasks")).hasSize(3);
        assertThat(api.get("/api/config", JsonNode.class).toString())
                .contains("HADOOP_OPTS")
                .doesNotContain(LIGHT_JVM);
    }

    private void theZeroNodeManagerGrowsThenGivesWayToAJob() throws IOException {
        NodeName node = task(view(), "zero").run().node();
        assertThat(task(view(), "zero").run().size()).isEqualTo(Resources.NONE);
        long freeBefore = api.node(node).totals().freeMemoryBytes();
        Shell.Running application = submitApplication();
        // A master can repeat a request that YARN has just met, which brings a fourth placeholder for a few seconds.
        Resources three = Resources.of(3 * CONTAINER, 3000);
        FlexView grown = awaitView(view -> (task(view, "zero").run().containers() == 3
                        && task(view, "zero").run().size().equals(three))
                || !application.process().isAlive());
        assertThat(application.process().isAlive())
                .as(Files.readString(application.err()))
                .isTrue();

        assertThat(task(grown, "small").run().containers())
                .as("the application's master")
                .isEqualTo(1);

        long memory = freeBefore - 2 * CONTAINER;
        WorkId job = me.submit(
                "submit --range 1-1 --cpus 0.1 --machines " + node + " --memory " + memory / Sizes.MIB + "M -- true");
        api.awaitWork(
                job,
                work -> work.state() == WorkState.WaitingForDriver || work.state() == WorkState.WaitingForResources);

        sandbox.head().orElseThrow().kill();
        api = sandbox.up("").api();
        awaitView(view -> view.tasks().equals(grown.tasks()));
        assertThat(Api.runningWorkers(api.work(job))).isEmpty();
        assertThat(api.work(job).items().done()).isZero();

        Files.createFile(plain.resolve("gate"));
        application.finish().succeeded();
        assertThat(Files.readAllLines(plain.resolve("ran")))
                .containsExactly(
                        Collections.nCopies(3, task(grown, "zero").run().port().toString())
                                .toArray(String[]::new));
        awaitView(view -> task(view, "zero").run().size().equals(Resources.NONE));
        assertThat(api.awaitCompleted(job).status().succeeded()).isTrue();
    }

    /** Its containers are larger than the small NodeManager. Each says where it ran, and lasts until there is a gate. */
    private Shell.Running submitApplication() throws IOException {
        Path script = Files.writeString(plain.resolve("container.sh"), """
                cd "$(dirname "$0")"
                echo "$NM_PORT" >>ran
                until [ -e gate ]; do sleep 0.2; done
                """);
        // The client makes its files private, so on a local disk only YARN's own user can submit.
        Shell client = (Needs.isRoot() ? sandbox.secondUser() : me).in(me.folder());
        me.ducc("flex client conf").succeeded();
        return client.with("PLAIN", plain.toString())
                .with("SCRIPT", script.toString())
                .launch("", List.of("bash", "-c", """
                exec "$JAVA_HOME/bin/java" %s -Djava.net.preferIPv4Stack=true -Duser.home="$PLAIN" -cp 'conf:hadoop/*' \\
                  org.apache.hadoop.yarn.applications.distributedshell.Client -jar hadoop/*distributedshell*.jar \\
                  -master_memory 512 -container_memory %d -num_containers 3 -shell_command "sh $SCRIPT"
                """.formatted(LIGHT_JVM, CONTAINER / Sizes.MIB)));
    }

    private void whatIsKilledComesBack() {
        FlexView.Task small = task(view(), "small");
        sandbox.victim(api.work(small.run().share().work()).processes().stream()
                        .filter(process -> process.id() == small.run().share().number())
                        .findFirst()
                        .orElseThrow())
                .kill();
        FlexView healed = awaitView(view -> allActive(view)
                && !small.run().share().equals(task(view, "small").run().share()));
        assertThat(task(healed, "small").id()).isEqualTo(small.id());

        sandbox.jvms("ResourceManager", "").get(0).kill();
        Set<ShareId> before =
                healed.tasks().stream().map(each -> each.run().share()).collect(toSet());
        FlexView moved = awaitView(view -> allActive(view)
                && view.tasks().stream()
                        .noneMatch(task -> before.contains(task.run().share())));
        assertThat(moved.resourceManager().address())
                .isNotEqualTo(healed.resourceManager().address());
    }

    private void flexdownFreesEverything() {
        assertThat(flex("flexdown", "{'profile': 'small', 'instances': 1}")).isEqualTo(202);
        assertThat(flex("flexdownservice", "{'serviceName': 'web', 'instances': 1}"))
                .isEqualTo(202);
        assertThat(me.ducc("flex down zero --instances 2 --wait").succeeded().err())
                .contains("only 1 of 2");
        awaitView(view -> view.tasks().isEmpty());
        assertThat(shares()).as("the ResourceManager's").isEqualTo(1);
        assertThat(sandbox.jvms("NodeManager", "")).isEmpty();

        me.ducc("flex stop --wait").succeeded();
        await().atMost(TIMEOUT).until(() -> shares() == 0);
        assertThat(view()).isEqualTo(FlexView.NONE);
    }

    private int shares() {
        return api.nodes().stream().mapToInt(node -> node.details().shares()).sum();
    }

    private int flex(String route, String body) {
        return api.send("PUT", "/api/cluster/" + route, body.replace('\'', '"')).statusCode();
    }

    private FlexView view() {
        return api.get("/api/v1/flex", FlexView.class);
    }

    private FlexView awaitView(Predicate<FlexView> condition) {
        return await().atMost(TIMEOUT).pollInterval(Duration.ofMillis(500)).until(this::view, condition);
    }

    private static boolean allActive(FlexView view) {
        return view.tasks().stream().allMatch(task -> task.state() == FlexView.State.ACTIVE);
    }

    private static FlexView.Task task(FlexView view, String profile) {
        return view.tasks().stream()
                .filter(task -> task.profile().equals(profile))
                .findFirst()
                .orElseThrow();
    }
}
