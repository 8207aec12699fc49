package pintail.jobdriver.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.Launcher;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.work.ItemSource;

class SourceTest {
    @TempDir
    Path home;

    private List<String> read(ItemSource source) throws Exception {
        List<String> items = new ArrayList<>();
        var log = new ProcessLog(new java.io.PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        Source.of(source, new Launcher(Fixtures.context(home)), log).read(new Source.Sink() {
            @Override
            public void add(String item) {
                items.add(item);
            }

            @Override
            public void pausing() {}
        });
        return items;
    }

    private List<String> lines(byte[] content) throws Exception {
        Files.write(home.resolve("items"), content);
        return read(new ItemSource.Lines("items", false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\n b\n", "a\n b", "\uFEFFa\r\n\r\n b\r\n", "\n\na\n\n b\r"})
    void linesAreTheSameHoweverTheyWereSaved(String content) throws Exception {
        assertThat(lines(content.getBytes(UTF_8))).containsExactly("a", " b");
    }

    @Test
    void aBadLineIsNamed() throws Exception {
        String longest = "x".repeat(ItemLines.LONGEST_ITEM);
        assertThat(lines(("\uFEFF" + longest + "\r\n").getBytes(UTF_8))).containsExactly(longest);
        assertThatThrownBy(() -> lines(("a\n" + longest + "x").getBytes(UTF_8)))
                .hasMessageMatching("line 2 .* over 64K.*");
        assertThatThrownBy(() -> lines("a\n\nb\0".getBytes(UTF_8))).hasMessageMatching("line 3 .* NUL byte");
        assertThatThrownBy(() -> lines("a\rb\r".getBytes(UTF_8))).hasMessageMatching("line 1 .* carriage return.*");
        assertThatThrownBy(() -> lines("caf\u00e9".getBytes(ISO_8859_1))).hasMessageMatching("line 1 .* not UTF-8");
    }

    @Test
    void aRangeHasBothEndsAndALimit() throws Exception {
        assertThat(read(new ItemSource.Range(-1, 1))).containsExactly("-1", "0", "1");
        assertThatThrownBy(() -> read(new ItemSource.Range(0, 1L << 50))).hasMessageContaining("15,000,000");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "*.txt|a.txt b.txt",
                ".*.txt|.hidden.txt",
                "./?.{txt,csv,t*}|./a.txt ./b.txt ./c.csv",
                "[!a-b].*|c.csv",
                "[[:upper:]]*|Z(1)",
                "**/*.txt|a.txt a/deep/y.txt a/x.txt b.txt",
                "a/**|a/deep a/deep/loop a/deep/y.txt a/x.txt",
                "*/|a/",
                "{a/{x,deep/y},none}.txt|a/deep/y.txt a/x.txt",
                "a/../*.csv|a/../c.csv"
            })
    void globsAsAShellDoes(String pattern, String expected) throws Exception {
        for (String file : "b.txt a.txt c.csv Z(1) .hidden.txt .git/z.txt a/x.txt a/deep/y.txt".split(" ", -1)) {
            Fixtures.script(home.resolve(file), "");
        }
        Files.createSymbolicLink(home.resolve("a/deep/loop"), home);

        assertThat(String.join(" ", read(new ItemSource.Glob(pattern)))).isEqualTo(expected);
        assertThat(String.join(" ", read(new ItemSource.Glob(home + "/" + pattern)))
                        .replace(home + "/", ""))
                .isEqualTo(expected);
    }

    @Test
    void aGeneratorHasTheUsersEnvironmentAndMayFail() throws Exception {
        assertThat(read(new ItemSource.Generator("yes $GREETING | head -1; (sleep 0.1; echo late) &")))
                .containsExactly("hello", "late");
        assertThatThrownBy(() -> read(new ItemSource.Generator("echo a; echo no table >&2; exit 3")))
                .hasMessage("the generator exited with code 3: no table");
    }
}
