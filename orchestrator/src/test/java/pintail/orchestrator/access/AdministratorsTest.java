package pintail.orchestrator.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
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

    @Property(seed = "1", tries = 60)
    void anyLoginsAreReadWhateverSurroundsThem(
            @ForAll @Size(max = 5)
                    List<@Chars({'a', 'Z', '_', 'ë', '李'}) @StringLength(min = 1, max = 6) String> logins,
            @ForAll @Chars({' ', '\t', '\u00A0'}) @StringLength(max = 2) String blanks,
            @ForAll @CharRange(from = ' ', to = 'ÿ') @StringLength(max = 10) String comment,
            @ForAll boolean windows) {
        String text = logins.stream()
                .map(login -> blanks + login + blanks + "#" + comment)
                .collect(joining(windows ? "\r\n" : "\n"));

        assertThat(Administrators.parse(windows ? "\uFEFF" + text : text))
                .isEqualTo(new Administrators.Reading(
                        logins.stream().distinct().map(UserName::new).toList(), List.of()));
    }

    @Property(seed = "1", tries = 200)
    void anyLineGrantsOnlyItselfOrIsNamed(
            @ForAll @CharRange(from = '!', to = 'z') @StringLength(min = 1, max = 5) String line) {
        String entry = line.split("#", 2)[0];
        Administrators.Reading reading = Administrators.parse(line);

        assertThat(reading.listed()).allMatch(user -> user.value().equals(entry));
        assertThat(reading.listed().size() + reading.problems().size()).isEqualTo(entry.isEmpty() ? 0 : 1);
    }

    @Test
    void anotherEncodingCostsOnlyTheLinesThatItGarbles(@TempDir Path folder) throws IOException {
        AdministratorsView view = read(folder, "ann # café\nzoë".getBytes(ISO_8859_1), "rw-r--r--");
        assertThat(view.listed()).map(UserName::value).containsExactly("ann");
        assertThat(view.problems()).singleElement().asString().contains(":2", "save the file as UTF-8");
    }

    @Test
    void aFileThatAnyoneMayEditGrantsNothing(@TempDir Path folder) throws IOException {
        AdministratorsView view = read(folder, "ann".getBytes(UTF_8), "rw-rw-rw-");
        assertThat(view.listed()).isEmpty();
        assertThat(view.problems()).singleElement().asString().contains("everyone may write");
    }
}
