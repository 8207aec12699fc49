package pintail.orchestrator.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import pintail.orchestrator.Requests;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.store.SharedStores;
import pintail.orchestrator.store.StoreFixture;
import pintail.orchestrator.store.TestEngine;
import pintail.protocol.state.BackupManifest;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;

/** What holds of a backup whichever engine it is of. */
class BackupFileTest {
    @RegisterExtension
    static final SharedStores STORES = new SharedStores();

    @TempDir
    Path folder;

    private StoreFixture head;

    @BeforeEach
    void start() throws IOException {
        head = new StoreFixture(STORES.emptied(TestEngine.H2));
    }

    @Test
    void aTrialResumesNothingAndNoRestoreKeepsCredentials() throws IOException {
        head.submitJob();
        head.submit(Requests.job("'cron': '@daily'"));
        head.database.commit(() -> head.database
                .sql()
                .sql("insert into node_credential (name, body) values ('n1', '{}')")
                .update());
        Path file = head.backUp(folder);

        try (BackupFile backup = BackupFile.open(file);
                Database copy = backup.loadInto(Files.createDirectory(folder.resolve("trial")))) {
            ColdStart coldStart = new ColdStart(copy, Settings.DEFAULTS, InstantSource.system());
            coldStart.endAllForTrial();

            assertThat(coldStart.reincarnate(backup.manifest().taken()).resumed())
                    .isZero();
            assertThat(copy.sql()
                            .sql("select count(*) from work where not completed")
                            .query(Long.class)
                            .single())
                    .isZero();
            assertThat(copy.sql()
                            .sql("select count(*) from node_credential")
                            .query(Long.class)
                            .single())
                    .isZero();
        }
    }

    @Test
    void aPasswordTypedIntoTheSettingsReachesNoBackup() throws IOException {
        Files.writeString(
                folder.resolve("ducc.properties"), "store.url=jdbc:postgresql://localhost/ducc?password=sesame");
        assertThatThrownBy(() -> head.backUp(folder))
                .hasMessageContaining("must hold no password")
                .hasMessageNotContaining("sesame");
    }

    @Test
    void everyCutIsRefusedAndNoFlippedByteChangesWhatIsRead() throws IOException {
        head.submitJob();
        Path file = head.backUp(folder);
        byte[] whole = Files.readAllBytes(file);
        List<String> content = contentOf(file);
        for (int place = 0; place < whole.length; place += 7) {
            Files.write(file, Arrays.copyOf(whole, place));
            assertThatThrownBy(() -> BackupFile.open(file)).isInstanceOf(Refusal.class);
            byte[] flipped = whole.clone();
            flipped[place] ^= 0x10;
            try {
                assertThat(contentOf(Files.write(file, flipped))).isEqualTo(content);
            } catch (Refusal refusal) {
                assertThat(refusal).hasMessageContaining("damaged");
            }
        }
    }

    private static List<String> contentOf(Path file) throws IOException {
        try (BackupFile backup = BackupFile.open(file);
                ZipFile zip = new ZipFile(file.toFile())) {
            List<String> content = new ArrayList<>(List.of(backup.manifest().toString()));
            for (BackupManifest.Table table : backup.manifest().tables()) {
                content.add(new String(
                        zip.getInputStream(zip.getEntry(BackupManifest.entryOfTable(table.name())))
                                .readAllBytes(),
                        UTF_8));
            }
            return content;
        }
    }

    @Test
    void onlyAnAdministratorGetsOne() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThatThrownBy(() -> new Backups(head.database, folder, InstantSource.system())
                        .write(new Caller(Requests.OPS, false), out))
                .hasMessageContaining("only an administrator");
        assertThat(out.size()).isZero();
    }
}
