package pintail.orchestrator.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pintail.orchestrator.Requests;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.backup.BackupFile;
import pintail.orchestrator.backup.Backups;
import pintail.orchestrator.backup.ColdStart;
import pintail.orchestrator.database.Database;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.state.BackupManifest;
import pintail.protocol.state.Settings;
import tools.jackson.databind.node.ObjectNode;

@ParameterizedClass
@EnumSource(TestEngine.class)
class BackupTest {
    @RegisterExtension
    static final SharedStores STORES = new SharedStores();

    @Parameter
    TestEngine engine;

    private static final Caller ADMINISTRATOR = new Caller(Requests.OPS, true);
    private static final String RESERVATION = "'kind': 'reservation', 'command': ['true']";

    @TempDir
    Path folder;

    private StoreFixture head;
    private Backups backups;

    @BeforeEach
    void start() throws IOException {
        head = new StoreFixture(STORES.emptied(engine));
        backups = new Backups(head.database, folder, InstantSource.system());
    }

    private StoreFixture restore(Path file, Duration later) throws IOException {
        return restore(file, later, engine);
    }

    private StoreFixture restore(Path file, Duration later, TestEngine into) throws IOException {
        Path target = Files.createTempDirectory(folder, "restored");
        try (BackupFile backup = BackupFile.open(file)) {
            Instant taken = backup.manifest().taken();
            into.load(
                    backup,
                    target,
                    database -> new ColdStart(database, Settings.DEFAULTS, InstantSource.fixed(taken.plus(later)))
                            .reincarnate(taken));
        }
        return new StoreFixture(into.open(target));
    }

    @Test
    void aBackupIsOfOneMomentWhileCommitsGoOn() throws IOException {
        Random noise = new Random(1);
        for (int work = 0; work < 40; work++) {
            head.submit(Requests.job("'env': {'K': '" + new BigInteger(20_000, noise).toString(16) + "'}"));
        }
        ByteArrayOutputStream slowReader = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int from, int length) {
                super.write(bytes, from, length);
                CompletableFuture.runAsync(head::submitJob).join();
            }
        };
        Files.writeString(folder.resolve("ducc.properties"), "# as it was");
        head.database.commit(() -> head.database
                .sql()
                .sql("insert into animal (zoo, photo) values ('seeded', ?)")
                .param(new BigInteger(800_000, noise).toByteArray())
                .update());
        backups.write(ADMINISTRATOR, slowReader);

        assertThat(head.published.works()).hasSizeGreaterThan(45);
        try (BackupFile backup = BackupFile.open(Files.write(folder.resolve("slow.zip"), slowReader.toByteArray()));
                Database copy = backup.loadInto(Files.createDirectory(folder.resolve("copy")))) {
            Store.Loaded loaded = new SqlStore(copy).load(Set.of());
            assertThat(loaded.works())
                    .isEqualTo(
                            head.published.works().values().stream().limit(40).toList());
            assertThat(loaded.lastWorkId()).isEqualTo(40);
            assertThat(backup.file("ducc.properties")).contains("# as it was".getBytes(UTF_8));
        }
    }

    @ParameterizedTest
    @EnumSource
    void workAndTablesOfLaterModulesComeBackAsTheyWereOnEitherEngine(TestEngine into) throws IOException {
        WorkId ended = head.addToHistory();
        head.database.commit(() -> head.database
                .sql()
                .sql("insert into animal values ('seeded', ?, ?, ?), ('seeded', null, null, null)")
                .params(
                        OffsetDateTime.parse("2027-01-05T10:00:00.123456Z"),
                        new byte[] {0, -1},
                        new BigDecimal("12345678901234567890123.45"))
                .update());
        try (StoreFixture restored = restore(head.backUp(folder), Duration.ZERO, into)) {
            assertThat(restored.catalog().get(ended)).isEqualTo(head.catalog().get(ended));
            assertThat(animalsIn(restored))
                    .hasSize(2)
                    .usingRecursiveComparison()
                    .isEqualTo(animalsIn(head));
            assertThat(restored.number("select count(*) from zoo")).isEqualTo(1);
        }
    }

    private static List<List<Object>> animalsIn(StoreFixture store) {
        return store.database
                .sql()
                .sql("select * from animal order by weight nulls last")
                .query((row, number) -> Arrays.<Object>asList(
                        row.getString(1),
                        row.getObject(2, OffsetDateTime.class),
                        row.getBytes(3),
                        row.getBigDecimal(4)))
                .list();
    }

    private Path withManifest(Consumer<ObjectNode> change) throws IOException {
        Path file = head.backUp(folder);
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            ObjectNode manifest = Json.read(Files.readString(zip.getPath(BackupManifest.ENTRY)), ObjectNode.class);
            change.accept(manifest);
            Files.writeString(zip.getPath(BackupManifest.ENTRY), Json.write(manifest));
        }
        return file;
    }

    @Test
    void anEarlierSchemaIsMigratedOnAndALaterOneRefused() throws IOException {
        WorkId ended = head.addToHistory();
        String earlier = head.database
                .sql()
                .sql(
                        "select \"version\" from \"flyway_schema_history\" order by \"installed_rank\" desc limit 1 offset 1")
                .query(String.class)
                .single();
        Path old = withManifest(manifest -> manifest.put("schema", earlier)
                .withArray("tables")
                .removeIf(table ->
                        Set.of("zoo", "animal").contains(table.get("name").asString())));
        try (StoreFixture restored = restore(old, Duration.ZERO)) {
            assertThat(restored.catalog().get(ended)).isEqualTo(head.catalog().get(ended));
            assertThat(restored.number("select count(*) from zoo")).isEqualTo(1);
        }
        assertThatThrownBy(() -> restore(withManifest(manifest -> manifest.put("schema", "9001")), Duration.ZERO))
                .hasMessageContaining("needs a later version");
        assertThatThrownBy(() -> restore(withManifest(manifest -> manifest.put("format", 2)), Duration.ZERO))
                .hasMessageContaining("needs a later version");
    }

    @Test
    void eachRestoreIsClearOfAllThatCameBefore() throws IOException {
        WorkId job = head.submitJob().id();
        WorkId waiting = head.submit(Requests.spec(RESERVATION)).id();
        WorkId schedule = head.submit(Requests.spec(RESERVATION + ", 'cron': '0 3 * * *'"))
                .id();
        Path file = head.backUp(folder);
        WorkId sinceBackup = head.submitJob().id();

        try (StoreFixture first = restore(file, Duration.ofHours(1));
                StoreFixture second = restore(file, Duration.ofHours(2))) {
            assertThat(first.published.works().keySet()).containsExactly(job, schedule);
            assertThat(first.catalog().get(waiting).status().outcome().reason())
                    .contains("restored from a backup", "may have run since");
            assertThatThrownBy(() -> first.catalog().get(sinceBackup))
                    .hasMessageContaining("in the backup that this cluster was restored from");
            List<StoreFixture> lives = List.of(head, first, second);
            assertThat(lives).extracting(life -> life.database.cluster()).containsOnly(head.database.cluster());
            assertFarApart(lives, life -> life.database.epoch());
            assertFarApart(lives, life -> life.submitJob().id().value());
            assertFarApart(lives, life -> life.catalog().get(job).status().lastProcess());
        }
    }

    private static void assertFarApart(List<StoreFixture> lives, ToLongFunction<StoreFixture> sequence) {
        long[] reached = lives.stream().mapToLong(sequence).toArray();
        assertThat(List.of(reached[1] - reached[0], reached[2] - reached[1])).allMatch(gap -> gap > 10_000);
    }
}
