package pintail.system.stops;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.system.support.Api;
import pintail.system.support.Shell;

/** Three of {@code ducc run}, one for each of the {@link Programs}. */
final class RunSubject implements Subject {
    private final Api api;
    private final Programs programs;
    private final String description;
    private final List<Shell.Running> commands;

    RunSubject(Api api, Programs programs) {
        this.api = api;
        this.programs = programs;
        description = programs.shell().folder().getFileName().toString();
        String words =
                "run --memory 64M --cpus 0.1 --machines n1 --description " + description + " -- sh program plain 0";
        commands = Stream.generate(() -> programs.shell().start("", words))
                .limit(3)
                .toList();
    }

    @Override
    public void awaitBusy() {
        programs.awaitBusy();
    }

    @Override
    public List<WorkId> work() {
        return api.allWork().stream()
                .filter(work -> work.spec().description().equals(description))
                .map(WorkView::id)
                .toList();
    }

    @Override
    public void assertStoppedGracefully() {
        programs.assertStoppedGracefully();
    }

    @Override
    public void assertOutcome(boolean workWasEnded) {
        assertThat(commands).map(Shell.Running::finish).allMatch(outcome -> outcome.code() != 0);
        assertThat(work())
                .map(api::awaitCompleted)
                .hasSize(3)
                .noneMatch(work -> work.status().succeeded());
    }
}
