package pintail.jobdriver.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.command.OutputClaims;
import pintail.jobdriver.driver.DriverStorage;
import pintail.jobdriver.files.FileQueryHandler;
import pintail.jobdriver.journal.EntryWriter;
import pintail.jobdriver.journal.HeaderLine;
import pintail.jobdriver.journal.Journal;
import pintail.jobdriver.journal.JournalEntry;
import pintail.jobdriver.journal.LogFolder;
import pintail.protocol.files.FileQuery;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.items.Item;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.ItemInputMode;
import pintail.protocol.work.ItemResult;
import pintail.protocol.work.ItemSource;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.WorkFolder;

/** Retries of a job that is large enough for its files to be linked. */
class LinkedRetryTest {
    private static final String LARGE = "x".repeat(400_000);

    @TempDir
    Path home;

    private ItemInputMode inputMode = Fixtures.PER_ITEM;
    private WorkFolder first;

    /** Items a to f, of which b and d failed and f never ran. The source is gone afterwards. */
    @BeforeEach
    void runFirstJob() throws IOException {
        Files.writeString(home.resolve("lines"), "heading\na\nb\nc\nd\ne\nf\n");
        first = Fixtures.workFolder(home);
        try (FolderStorage storage = attempt(first, 1, null).storage) {
            storage.noteRetry(new Item(1, "b", new Item.Tries(1, 0)));
            for (int index : new int[] {4, 1, 0, 3, 2}) {
                String item = Character.toString('a' + index);
                storage.accept(Fixtures.result(index, item, index % 2 == 0, index == 0 ? "a.out" : item + LARGE));
            }
            storage.sync();
        }
        Files.delete(home.resolve("lines"));
    }

    private Attempt attempt(WorkFolder folder, int driver, WorkFolder retryOf) throws IOException {
        ItemSource source = new ItemSource.Lines("lines", false, true);
        return new Attempt(
                Journal.open(LogFolder.open(folder), Fixtures.CLUSTER, driver, retryOf, 0),
                JobSpec.read(Options.NONE.with(WorkOption.HEADER, true), source, inputMode, retryOf),
                home);
    }

    private static List<Path> files(WorkFolder folder, String pattern) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(folder.path()))) {
            return files.filter(file -> file.getFileName().toString().matches(pattern))
                    .sorted()
                    .toList();
        }
    }

    private static Path linkedSegment(WorkFolder folder) throws IOException {
        return files(folder, "earlier\\.1\\..*journal").get(0);
    }

    private static void remove(WorkFolder folder) throws IOException {
        for (Path file : files(folder, ".*")) {
            Files.delete(file);
        }
        Files.delete(Path.of(folder.path()));
    }

    private static ResultsPage page(WorkFolder folder) throws IOException {
        return Fixtures.page(new FileQueryHandler(), new FileQuery.Results(folder, 0, 10, false, false, null));
    }

    /** A failed item is in capitals. */
    private static String outcomes(WorkFolder folder) throws IOException {
        return page(folder).results().stream()
                .map(result -> result.status() == ItemResult.Status.DONE
                        ? result.item()
                        : result.item().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    @Test
    void aChainOfRetriesWritesOnlyWhatItRunsAndOutlivesTheEarlierFolders() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        WorkFolder third = Fixtures.workFolder(home);

        Attempt retry = attempt(second, 1, first);
        assertThat(outcomes(second)).isEqualTo("ace");
        assertThat(Files.isSameFile(linkedSegment(second), LogFolder.open(first).segment(1)))
                .isTrue();
        remove(first);
        assertThat(retry.supply).isEqualTo(new DriverStorage.SourceProgress(3, true, true));
        assertThat(retry.run("d")).isEqualTo("1b 3d 5f");
        assertThat(outcomes(second)).isEqualTo("abcDef");
        assertThat(Files.size(LogFolder.open(second).segment(1))).isLessThan(2000);

        assertThat(attempt(third, 1, second).run("")).isEqualTo("3d");
        remove(second);
        ResultsPage all = page(third);
        assertThat(outcomes(third)).isEqualTo("abcdef");
        assertThat(all.results().get(4).output().asString()).isEqualTo("e" + LARGE);
        assertThat(List.of(all.items(), all.done(), all.failed())).containsExactly(6L, 6L, 0L);
        assertThat(all.damage()).isEmpty();
        assertThat(HeaderLine.read(LogFolder.open(third))).isEqualTo("heading");
    }

    @Test
    void aNewDriverCountsOnlyTheRetrysOwnRuns() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        Attempt stopped = attempt(second, 1, first);
        stopped.storage.accept(Fixtures.result(3, "d", true, ""));
        stopped.storage.sync();
        remove(first);

        Attempt resumed = attempt(second, 2, first);

        assertThat(resumed.past.counts()).isEqualTo(new ItemCounts(null, 1, 0, 0, 0));
        assertThat(resumed.storage.nextItem()).isEqualTo(new Item(1, "b", Item.Tries.NONE));
        assertThat(resumed.supply).isEqualTo(new DriverStorage.SourceProgress(2, true, true));
    }

    @Test
    void aDriverThatDiesBetweenLinkingAndSayingSoLosesNothing() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        attempt(second, 1, first).storage.close();
        Path own = LogFolder.open(second).segment(1);
        Files.write(own, Files.readAllLines(own).subList(0, 1));

        assertThat(attempt(second, 2, first).run("")).isEqualTo("1b 3d 5f");
        assertThat(outcomes(second)).isEqualTo("abcdef");
        assertThat(page(second).done()).isEqualTo(6);
    }

    @Test
    void whatAnEarlierJobsDriverAppendsLaterIsNotRead() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        attempt(second, 1, first);
        try (EntryWriter late = new EntryWriter(home.resolve("late"))) {
            late.append(JournalEntry.ofResult(Fixtures.result(5, "f", true, "")));
            late.flush();
        }
        Files.write(
                LogFolder.open(first).segment(1), Files.readAllBytes(home.resolve("late")), StandardOpenOption.APPEND);

        assertThat(outcomes(second)).isEqualTo("ace");
    }

    @ParameterizedTest
    @CsvSource({
        "changed, abdef, 2c, is damaged",
        "emptied, bdf, 0a 2c 4e, ends too early",
        "removed, bdf, 0a 2c 4e, has lost"
    })
    void damageToALinkedSegmentIsNamedAndTheNextRetryRunsWhatItCost(String how, String left, String ran, String named)
            throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        attempt(second, 1, first).run("");
        remove(first);
        Path link = linkedSegment(second);
        switch (how) {
            case "removed" -> Files.delete(link);
            case "emptied" -> Files.writeString(link, "");
            default -> Files.writeString(link, Files.readString(link).replace("cxx", "cxy"));
        }

        assertThat(outcomes(second)).isEqualTo(left);
        assertThat(page(second).damage()).singleElement().asString().contains(named);
        WorkFolder third = Fixtures.workFolder(home);
        assertThat(attempt(third, 1, second).run("")).isEqualTo(ran);
        assertThat(outcomes(third)).isEqualTo("abcdef");
        assertThat(page(third).damage()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"earlier.*journal", "items.*spool"})
    void aRunningRetryNoticesTheLossOfALink(String pattern) throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        Attempt retry = attempt(second, 1, first);
        Path link = files(second, pattern).get(0);
        Files.delete(link);

        retry.storage.accept(Fixtures.result(1, "b", true, ""));
        assertThatThrownBy(retry.storage::sync).hasMessageContaining(link + " was removed");
    }

    @Test
    void aFolderWithOtherPermissionsGetsCopiesWithItsOwn() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        Files.setPosixFilePermissions(Path.of(second.path()), PosixFilePermissions.fromString("rwxr-x---"));

        assertThat(attempt(second, 1, first).run("")).isEqualTo("1b 3d 5f");

        assertThat(outcomes(second)).isEqualTo("abcdef");
        assertThat(Files.getPosixFilePermissions(linkedSegment(second)))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(Files.getPosixFilePermissions(LogFolder.open(first).segment(1)))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void theOutputFilesOfLinkedSuccessesAreClaimed() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        Path file = Files.createFile(home.resolve("a.out"));
        inputMode = new ItemInputMode.PerItem(true, null, "{}.out");

        attempt(second, 1, first);

        assertThat(linkedSegment(second)).exists();
        assertThat(new OutputClaims(Path.of(second.path())).claim(file, 1, "b")).contains("item 0 (a)");
    }

    @Test
    void driversLeaveNoFileOpen() throws IOException {
        WorkFolder second = Fixtures.workFolder(home);
        for (int driver = 1; driver <= 2; driver++) {
            try (FolderStorage storage = attempt(second, driver, first).storage) {
                Item item = storage.nextItem();
                storage.accept(Fixtures.result(item.index(), item.text(), false, LARGE.repeat(3)));
                storage.sync();
            }
        }
        page(second);

        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            assertThat(open.map(LinkedRetryTest::targetOf)).noneMatch(file -> file.startsWith(home));
        }
    }

    private static Path targetOf(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor);
        } catch (IOException closedMeanwhile) {
            return descriptor;
        }
    }
}
