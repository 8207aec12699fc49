package pintail.agent.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import pintail.transport.process.ProcessId;

class LaunchFilesTest {
    private Path folder;
    private LaunchFiles files;

    @BeforeProperty
    void makeFolder() throws IOException {
        folder = Files.createTempDirectory("launch");
        files = new LaunchFiles(folder.resolve("share"));
    }

    @AfterProperty
    void removeFolder() throws IOException {
        files.delete();
        Files.delete(folder);
    }

    @Property(seed = "1", tries = 100)
    void anExitGivesItsCodeAndTheTimeOfTheChildrenAlone(
            @ForAll @IntRange(max = 255) int code,
            @ForAll @IntRange(max = 99_000_000) int own,
            @ForAll @IntRange(max = 99_000_000) int user,
            @ForAll @IntRange(max = 99_000_000) int system)
            throws IOException {
        String written = "%s\n%s %s\n%s %s\n".formatted(code, time(own), time(own), time(user), time(system));
        Files.writeString(folder.resolve("share.exit"), "%-128s".formatted(written));

        assertThat(files.exitCode()).hasValue(code);
        assertThat(files.cpuMillis()).isEqualTo(user + system);
    }

    private static String time(int millis) {
        return String.format(Locale.ROOT, "%dm%fs", millis / 60_000, millis % 60_000 / 1000.0);
    }

    @Property(seed = "1", tries = 50)
    void aNumberCountsOnlyOnceItsLineIsWhole(@ForAll @IntRange(min = 1, max = 4_194_304) int pid) throws IOException {
        String line = pid + "\n";
        for (int written = 0; written < line.length(); written++) {
            Files.writeString(folder.resolve("share.pid"), line.substring(0, written));
            assertThat(files.pid()).isEmpty();
        }
        Files.writeString(folder.resolve("share.pid"), line);

        assertThat(files.pid()).hasValue(pid);
    }

    @Property(seed = "1", tries = 100)
    void theLogFolderIsFoundAfterAWarningWhateverItsName(@ForAll @StringLength(max = 200) String text)
            throws IOException {
        String name = text.replace("\0", "");
        Files.writeString(folder.resolve("share.report"), "warning: " + name + "\n\0/" + name + "\0");

        assertThat(files.logFolder()).hasValue("/" + name);
    }

    @Property(seed = "1", tries = 100)
    void anyBytesMakeAComplaintOfOneBoundedLine(@ForAll @Size(max = 10_000) byte[] report) throws IOException {
        Files.write(folder.resolve("share.report"), report);

        assertThat(files.launchError()).doesNotContainPattern("\\p{Cc}").hasSizeLessThanOrEqualTo(8192);
    }

    @Example
    void nothingIsNotedOfInputOnceTheShareHasGone() throws Exception {
        InputFeed input = new InputFeed();
        CountDownLatch fed = new CountDownLatch(1);
        OutputStream stdin = new ByteArrayOutputStream() {
            @Override
            public void close() {
                fed.countDown();
            }
        };
        synchronized (input) {
            input.open(files, ProcessId.UNKNOWN, stdin, 0);
            input.close();
            files.delete();
        }
        fed.await();

        assertThat(folder).isEmptyDirectory();
    }
}
