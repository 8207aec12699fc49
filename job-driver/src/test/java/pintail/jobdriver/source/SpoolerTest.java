package pintail.jobdriver.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.command.OutputClaims;
import pintail.jobdriver.driver.DriverStorage;
import pintail.jobdriver.files.FileQueryHandler;
import pintail.jobdriver.journal.HeaderLine;
import pintail.jobdriver.journal.Journal;
import pintail.jobdriver.journal.LogFolder;
import pintail.protocol.files.FileQuery;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.items.Item;
import pintail.protocol.job.DriverReport.Outcome;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.ItemResult;
import pintail.protocol.work.ItemSource;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.WorkFolder;

/** Resuming and retrying, on real folders. */
class SpoolerTest {
    @TempDir
    Path home;

    private Attempt attempt(WorkFolder folder, int driver, ItemSource source, WorkFolder retryOf) throws IOException {
        return new Attempt(
                Journal.open(LogFolder.open(folder), Fixtures.CLUSTER, driver, retryOf, 0),
                JobSpec.read(Options.NONE.with(WorkOption.HEADER, true), source, Fixtures.PER_ITEM, retryOf),
                home);
    }

    private ItemSource stdin() throws IOException {
        Files.writeString(home.resolve("stdin"), "heading\na\nb\nc\nd\n");
        return new ItemSource.Lines("stdin", true, true);
    }

    private static ItemSource generator(String items, int exitCode) {
        return new ItemSource.Generator("printf '%s\\n' heading " + items + "; exit " + exitCode);
    }

    @Test
    void aNewDriverGoesOnFromTheSpoolAndTheJournal() throws IOException {
        WorkFolder folder = Fixtures.workFolder(home);
        ItemSource source = stdin();
        Attempt first = attempt(folder, 1, source, null);
        first.storage.noteRetry(new Item(0, "a", new Item.Tries(0, 2)));
        first.storage.accept(Fixtures.result(1, "b", false, ""));
        first.storage.sync();
        assertThat(home.resolve("stdin")).doesNotExist();

        Attempt second = attempt(folder, 3, source, null);
        assertThat(second.past.counts()).isEqualTo(new ItemCounts(null, 0, 1, 1, 0));
        assertThat(second.past.firstFailure().item()).isEqualTo("b");
        assertThat(second.supply).isEqualTo(new DriverStorage.SourceProgress(3, true, false));
        assertThat(Stream.of(1, 2, 2).map(second.storage::claim)).containsExactly(false, true, false);
        assertThat(second.storage.nextItem()).isEqualTo(new Item(0, "a", new Item.Tries(0, 2)));
        assertThat(second.storage.nextItem().text()).isEqualTo("d");
    }

    @Test
    void anUnsavedSourceMustGiveANewDriverTheSameItems() throws IOException {
        WorkFolder folder = Fixtures.workFolder(home);
        attempt(folder, 1, generator("a b", 1), null).run("");

        assertThat(attempt(folder, 2, generator("a x c", 0), null).failure.reason())
                .endsWith("another item at index 1");
        assertThat(attempt(folder, 3, generator("a b c", 0), null).run("")).isEqualTo("2c");
    }

    @Test
    void aRetryOfARetryRunsOnlyWhatIsLeft() throws IOException {
        ItemSource source = stdin();
        WorkFolder first = Fixtures.workFolder(home);
        WorkFolder second = Fixtures.workFolder(home);
        WorkFolder stoppedEarly = Fixtures.workFolder(home);
        WorkFolder last = Fixtures.workFolder(home);

        assertThat(attempt(first, 1, source, null).run("bd")).isEqualTo("0a 1b 2c 3d");
        assertThat(attempt(second, 1, source, first).run("d")).isEqualTo("1b 3d");
        Journal.open(LogFolder.open(stoppedEarly), Fixtures.CLUSTER, 1, second, 0)
                .segment()
                .close();
        assertThat(attempt(last, 1, source, stoppedEarly).supply)
                .isEqualTo(new DriverStorage.SourceProgress(1, true, true));
        assertThat(attempt(last, 2, source, stoppedEarly).run("")).isEqualTo("3d");

        ResultsPage page =
                Fixtures.page(new FileQueryHandler(), new FileQuery.Results(last, 0, 10, false, false, null));
        assertThat(page.results()).extracting(ItemResult::item).containsExactly("a", "b", "c", "d");
        assertThat(List.of(page.items(), page.done(), page.failed())).containsExactly(4L, 4L, 0L);
    }

    @Test
    void aRetryOfAnUnsavedSourceKeepsTheSuccessesThatStillMatch() throws IOException {
        WorkFolder first = Fixtures.workFolder(home);
        Attempt broken = attempt(first, 1, generator("a b c", 1), null);
        broken.run("c");
        assertThat(broken.failure.completion()).isEqualTo(Completion.CanceledByDriver);

        assertThat(attempt(Fixtures.workFolder(home), 1, generator("a x c d", 0), first)
                        .run(""))
                .isEqualTo("1x 2c 3d");
    }

    @Test
    void aLostHeaderLineStopsANewDriverAndARetryReadsItFromTheSource() throws IOException {
        ItemSource source = stdin();
        WorkFolder first = Fixtures.workFolder(home);
        WorkFolder second = Fixtures.workFolder(home);
        attempt(first, 1, source, null).run("b");
        Files.delete(Path.of(first.path(), "items.header"));

        assertThat(attempt(first, 2, source, null).failure.reason()).contains("items.header");
        assertThat(attempt(second, 1, source, first).run("")).isEqualTo("1b");
        assertThat(HeaderLine.read(LogFolder.open(second))).isEqualTo("heading");
    }

    @ParameterizedTest
    @CsvSource({"x a, item 1 (a)", "x y a,"})
    void aRetryOfAnUnsavedSourceGuardsOnlyTheFilesOfTheSuccessesThatItKeeps(String items, String holder)
            throws IOException {
        WorkFolder first = Fixtures.workFolder(home);
        WorkFolder second = Fixtures.workFolder(home);
        Path file = Files.createFile(home.resolve("a.out"));
        Attempt broken = attempt(first, 1, generator("x a", 1), null);
        broken.storage.accept(Fixtures.result(1, "a", true, "a.out"));
        broken.storage.sync();

        var delivery = new ItemInputMode.PerItem(true, null, "{}.out");
        Attempt retry = new Attempt(
                Journal.open(LogFolder.open(second), Fixtures.CLUSTER, 1, first, 0),
                JobSpec.read(Options.NONE.with(WorkOption.HEADER, true), generator(items, 0), delivery, first),
                home);

        assertThat(retry.failure).isNull();
        assertThat(new OutputClaims(Path.of(second.path())).claim(file, 2, "a")).isEqualTo(Optional.ofNullable(holder));
    }

    private static void damage(Path file, String how) throws IOException {
        switch (how) {
            case "removed" -> Files.delete(file);
            case "cut" -> Files.write(file, Files.readAllLines(file).subList(0, 2));
            default -> Files.writeString(file, Files.readString(file).replace(how, "?"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            results.1.journal | removed | 0a 1b 2c 3d
            results.1.journal | cut     | 0a 1b 2c 3d
            results.1.journal | "b"     | 1b 2c 3d
            results.1.journal | sealed  | 2c 3d
            results.1.journal | T 4     | 2c 3d
            items.1.spool     | removed | 2c 3d
            items.1.spool     | cut     | 2c 3d
            items.1.spool     | "a"     | 2c 3d
            items.1.spool     | "c"     | 2c 3d
            items.1.spool     | sealed  | 2c 3d
            """)
    void aRetryOfPipedItemsRunsWhatDamageLeftWithoutAResult(String file, String how, String ran) throws IOException {
        ItemSource source = stdin();
        WorkFolder first = Fixtures.workFolder(home);
        Attempt half = attempt(first, 1, source, null);
        half.storage.accept(Fixtures.result(0, "a", true, ""));
        half.storage.accept(Fixtures.result(1, "b", true, ""));
        half.storage.sync();

        damage(Path.of(first.path(), file), how);

        assertThat(attempt(Fixtures.workFolder(home), 1, source, first).run("")).isEqualTo(ran);
    }

    @Test
    void aSourceCannotStandInForADamagedSpoolWithOtherItems() throws IOException {
        WorkFolder first = Fixtures.workFolder(home);
        attempt(first, 1, generator("a b c", 0), null);
        damage(Path.of(first.path(), "items.1.spool"), "\"b\"");

        for (String other : List.of("a b x", "a b", "a b c d")) {
            assertThat(attempt(Fixtures.workFolder(home), 1, generator(other, 0), first)
                            .failure
                            .reason())
                    .contains("items.1.spool is damaged", "now gives other ones");
        }
    }

    @Test
    void aNewDriverPassesOverDamageToItemsThatAreFinishedAndNoticesTheLossOfItsSpool() throws IOException {
        WorkFolder folder = Fixtures.workFolder(home);
        ItemSource source = stdin();
        Attempt first = attempt(folder, 1, source, null);
        first.storage.accept(Fixtures.result(0, "a", true, ""));
        first.storage.sync();
        Path spool = Path.of(folder.path(), "items.1.spool");
        damage(spool, "\"a\"");

        Attempt second = attempt(folder, 2, source, null);
        assertThat(second.run("")).isEqualTo("1b 2c 3d");
        damage(spool, "removed");
        for (Attempt driver : List.of(first, second)) {
            driver.storage.accept(Fixtures.result(3, "d", true, ""));
            assertThatThrownBy(driver.storage::sync).hasMessageContaining(spool + " was removed");
        }
    }

    @Test
    void aMissingFileIsNamed() throws IOException {
        assertThat(attempt(Fixtures.workFolder(home), 1, new ItemSource.Lines("none", false, true), null).failure)
                .isEqualTo(new Outcome(Completion.DriverInitializationFailure, home + "/none: no such file or folder"));
    }
}
