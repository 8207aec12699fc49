package pintail.cli.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.cli.CommandTestBase;
import pintail.cli.StandInHead.Answer;
import pintail.cli.shell.Exit;

class AppSubmissionTest extends CommandTestBase {
    private static final String ID = "application_1799143200000_0001";

    @ParameterizedTest
    @ValueSource(strings = {"--log-dir", "--log_directory"})
    void theLogFolderIsSentForAnotherUserUnderEitherName(String option) {
        head.on("POST /applications", Answer.ok(Map.of("id", ID)));
        head.on("PUT /applications/" + ID, Answer.problem(403, "only an administrator may"));

        ducc("app", "submit", "--as", "ann", option, "/logs", "--", "true").assertFailed(Exit.FAILED, "administrator");

        assertThat(lastBody("PUT /applications/" + ID).path("log_dir").asString())
                .isEqualTo("/logs");
    }
}
