package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.Completion;
import pintail.system.support.Extended;
import pintail.system.support.Gated;
import pintail.system.support.OnSharedCluster;
import pintail.system.support.Outcome;
import pintail.system.support.Victim;

/** Who can read a log folder, and what becomes of a job whose folder is damaged. */
@Extended
class LogFoldersIT extends OnSharedCluster {
    private static String mode(Path path) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static List<String> modesIn(WorkView work) throws IOException {
        Path folder = Path.of(work.spec().logDirectory());
        await().until(() -> Files.exists(folder.resolve("ducc.log")));
        try (Stream<Path> files = Files.walk(folder)) {
            return files.map(LogFoldersIT::mode).distinct().toList();
        }
    }

    @Test
    void aLogFolderIsPrivateUnlessItsUmaskIsGivenAndOutputsFollowTheUmask() throws IOException {
        String submit = "umask 022; echo a | ducc submit --wait --json --memory 64M --lines - --log-dir modes/logs ";

        WorkView usual =
                me.bash(submit + "--output 'modes/{}.out' -- echo").succeeded().json(WorkView.class);
        WorkView shared =
                me.bash(submit + "--env DUCC_UMASK=027 -- echo").succeeded().json(WorkView.class);

        assertThat(modesIn(usual)).containsOnly("rwx------", "rw-------");
        assertThat(mode(me.folder().resolve("modes/a.out"))).isEqualTo("rw-r--r--");
        assertThat(mode(me.folder().resolve("modes/logs"))).isEqualTo("rwxr-xr-x");
        assertThat(modesIn(shared)).isSubsetOf("rwxr-x---", "rw-r-----", "rw-------");
        assertThat(mode(Path.of(shared.spec().logDirectory(), "results.1.journal")))
                .isEqualTo("rw-r-----");
    }

    /** Two of its three items are done, and the third runs. */
    private Gated partlyDone() {
        Gated job = Gated.job(api, me, 3, Map.of("processes", 1));
        job.letThrough(List.of(0, 1));
        job.awaitDone(2);
        return job.awaitRuns(3);
    }

    private Path folderOf(Gated job) {
        return Path.of(api.work(job.id()).spec().logDirectory());
    }

    /** Returns the items that ran. */
    private List<Integer> retry(Gated job, WorkId id) {
        int before = job.runs().size();
        job.letAllThrough();
        WorkView retry = me.ducc("retry --wait --json " + id).succeeded().json(WorkView.class);
        assertThat(api.results(retry.id()))
                .extracting(result -> result.output().asString().split(" ", 2)[0])
                .containsExactly("0", "1", "2");
        return job.runs().stream().skip(before).toList();
    }

    @Test
    void aJobWhoseJournalIsRemovedEndsWithTheCauseAndARetryRunsWhatIsMissing() throws IOException {
        Gated job = partlyDone();
        Path journal = folderOf(job).resolve("results.1.journal");

        Files.delete(journal);
        job.letAllThrough();

        WorkView ended = job.awaitCompleted();
        assertThat(ended.status().completion()).isEqualTo(Completion.CanceledByDriver);
        assertThat(ended.status().reason()).contains(journal + " was removed");
        assertThat(me.ducc("results " + job.id()).err()).contains("0 of 2 accepted results", "ducc retry");
        assertThat(retry(job, job.id())).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aChangedByteCostsOneResultWhichARetryBringsBack() throws IOException {
        Gated job = partlyDone();
        assertThat(job.finish().status().succeeded()).isTrue();
        me.ducc("retry " + job.id()).refused(1, "nothing to retry");
        Path journal = folderOf(job).resolve("results.1.journal");

        Files.writeString(journal, Files.readString(journal).replace("\"1 by", "\"7 by"));

        Outcome results = me.ducc("results " + job.id());
        assertThat(results.out()).matches("0 by \\d+\n2 by \\d+\n");
        assertThat(results.err()).contains(journal + " is damaged at offset", "1 has no result");
        assertThat(results.code()).isEqualTo(1);
        assertThat(retry(job, job.id())).containsExactly(1);
    }

    @Test
    void aDriverThatCannotResumeWritesNothing() throws IOException {
        Gated renamed = partlyDone();
        Gated truncated = partlyDone();
        Path folder = folderOf(renamed);
        Path aside = folder.resolveSibling("aside");
        Path journal = folderOf(truncated).resolve("results.1.journal");
        List<Victim> drivers = Stream.of(renamed, truncated)
                .map(job -> sandbox.victim(job.driver(0)))
                .toList();

        // A living driver would notice by itself.
        drivers.forEach(Victim::pause);
        Files.move(folder, aside);
        Files.write(journal, Files.readAllLines(journal).subList(0, 1));
        drivers.forEach(Victim::kill);

        WorkView ended = renamed.awaitCompleted();
        assertThat(folder).doesNotExist();
        assertThat(ended.status().completion()).isEqualTo(Completion.DriverInitializationFailure);
        assertThat(ended.status().reason()).contains(folder + " does not exist");
        assertThat(truncated.awaitCompleted().status().reason()).contains("finds 0 of 2 accepted results");
        assertThat(folderOf(truncated).toFile().list())
                .filteredOn(name -> name.endsWith(".journal") || name.endsWith(".spool"))
                .containsOnly("results.1.journal", "items.1.spool");

        Files.move(aside, folder);
        assertThat(retry(renamed, renamed.id())).containsExactly(2);
    }
}
