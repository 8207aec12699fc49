package pintail.frameworks.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.frameworks.applications.AttemptLifecycle.State;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.applications.Master;
import pintail.protocol.node.ShareStatus;
import tools.jackson.databind.JsonNode;

/** Applications that 0.1.0 stored, with an attempt in each of its states. */
class ReleasedApplicationsTest extends AppliedCluster {
    @Test
    void theyLoadWholeAndGoOn(@TempDir Path folder) throws IOException {
        JsonNode shown = switchToReleased("applications", folder);
        assertThat(stored("framework_record where shelf = 'application' order by name", Application.class))
                .flatMap(Application::attempts)
                .map(Attempt::state)
                .containsExactly(
                        State.FINISHED, State.ABORTED, State.FAILED, State.LAUNCHED, State.REGISTERED, State.FINISHING);
        stored("framework_record where shelf = 'application-master'", FrameworkLaunch.class);
        stored("framework_record where shelf = 'application-conversation'", AllocateState.class);
        stored("framework_record where shelf = 'application-container'", Container.class);

        startHead();
        List<ApplicationView> views = applications.catalog().list(OWNER, true, null, 100);
        assertThat(asJson(views)).isEqualTo(shown);

        List<App> live = views.subList(0, 3).stream()
                .map(view -> new App(view.id().value(), view.work()))
                .toList();
        live.get(2).register();
        live.get(1).session().finish(new Master.FinalReport(FinalStatus.FAILED, null, null));
        ends(live.get(0).master(), ShareStatus.Cause.EXITED, 0);
        assertThat(live)
                .map(application -> application.view().state())
                .containsExactly(
                        ApplicationView.State.FINISHED, ApplicationView.State.FINISHING, ApplicationView.State.RUNNING);
    }
}
