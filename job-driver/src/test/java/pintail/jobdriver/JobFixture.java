package pintail.jobdriver;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A home folder and a job of its own for each test. */
abstract class JobFixture {
    @TempDir
    Path home;

    TestJob job;

    @BeforeEach
    void startBroker() throws IOException {
        job = new TestJob(home);
    }

    @AfterEach
    void stop() throws IOException {
        job.close();
    }
}
