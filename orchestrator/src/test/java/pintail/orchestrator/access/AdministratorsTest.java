package pintail.orchestrator.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.orchestrator.Requests;
import pintail.protocol.UserName;
import pintail.protocol.api.AdministratorsView;
import pintail.protocol.state.StateFolder;

class AdministratorsTest {
    private static final Caller ROOT = new Caller(UserName.ROOT, true);

    private static AdministratorsView read(Path folder, byte[] content, String mode) throws IOException {
        Files.setPosixFilePermissions(
                Files.write(folder.resolve(StateFolder.ADMINISTRATORS), content),
                PosixFilePermissions.fromString(mode));
        return new Administrators(folder, Requests.OPS).view(ROOT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann\nbob\n", "\uFEFFann\r\nbob", "# staff\n\n  ann\t# since May\r\n#eve\nbob  \nann\n"})
    void theFileMeansTheSameHoweverItIsSaved(String text, @TempDir Path folder) throws IOException {
        AdministratorsView view = read(folder, text.getBytes(UTF_8), "rw-r--r--");
        assertThat(view.listed()).map(UserName::value).containsExactly("ann", "bob");
        assertThat(view.problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"eve mallory", "eve,mallory", "*", "1000", "-eve", "eve=false", "e\0v\0e\0"})
    void aBadLineIsNamedAndGrantsNothing(String line, @TempDir Path folder) throws IOException {
        AdministratorsView view = read(folder, ("ann\n" + line).getBytes(UTF_8), "rw-r--r--");
        assertThat(view.listed()).map(UserName::value).containsExactly("ann");
        assertThat(view.problems()).singleElement().asString().startsWith("ducc.administrators:2 grants nothing");
    }

    @Test
    void aFileThatAnyoneMayEditGrantsNothing(@TempDir Path folder) throws IOException {
        AdministratorsView view = read(folder, "ann".getBytes(UTF_8), "rw-rw-rw-");
        assertThat(view.listed()).isEmpty();
        assertThat(view.problems()).singleElement().asString().contains("everyone may write");
    }
}
