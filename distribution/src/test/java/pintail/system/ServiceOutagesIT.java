package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pintail.protocol.api.ServiceView.Instance;
import pintail.protocol.service.ServiceState;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.Gated;
import pintail.system.support.Needs;
import pintail.system.support.Sandbox;
import pintail.system.support.Service;

/** Services when Pintail's own parts fail, on a cluster of their own. */
@Extended
class ServiceOutagesIT {
    @Test
    void aServiceOutlivesTheHeadItsSidecarAndTheCluster() throws IOException {
        Needs.program("python3");
        try (Sandbox sandbox = new Sandbox()) {
            sandbox.up("--memory 4G --cpus 2 --set ducc.node.timeout=8s");
            Service spell =
                    Service.spell(sandbox.api(), sandbox.shell(), "--autostart --check-timeout 2s --max-failures 2");
            Instance first = spell.awaitInstance();

            theHeadRestartsUnderAJob(sandbox, spell.api());
            assertThat(spell.awaitInstance())
                    .extracting(Instance::work, Instance::pid)
                    .containsExactly(first.work(), first.pid());

            sandbox.runner(first.node(), System.getProperty("user.name"))
                    .orElseThrow()
                    .pause();
            assertThat(spell.awaitState(ServiceState.Waiting).replicas().addresses())
                    .as("its health has expired")
                    .isEmpty();
            Instance second = spell.awaitSuccessor(first);

            sandbox.shell().ducc("down").succeeded();
            assertThat(sandbox.processes()).isEmpty();
            sandbox.shell().ducc("up").succeeded();
            new Service(sandbox.api(), sandbox.shell(), spell.name()).awaitSuccessor(second);
        }
    }

    private static void theHeadRestartsUnderAJob(Sandbox sandbox, Api api) {
        Gated job = Gated.job(api, sandbox.shell(), 6, Map.of("needs", "spell", "processes", 1, "cpus", "0.25"))
                .awaitRuns(1);
        List<Long> pids = List.of(
                job.driver(0).status().pid(), job.workers(1).get(0).status().pid());

        sandbox.head().orElseThrow().kill();
        job.letThrough(List.of(0, 1));
        sandbox.shell().ducc("up").succeeded();

        assertThat(job.finish().processes())
                .extracting(process -> process.status().pid())
                .isEqualTo(pids);
        assertThat(job.runs()).doesNotHaveDuplicates();
    }
}
