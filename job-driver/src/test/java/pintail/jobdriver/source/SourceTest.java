package pintail.jobdriver.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.ProgramLauncher;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.Json;
import pintail.protocol.work.ItemSource;
import pintail.protocol.work.JobSpec;

class SourceTest {
    @TempDir
    Path home;

    private List<String> read(ItemSource source) throws Exception {
        Collected sink = new Collected();
        JobSpec spec = Fixtures.spec(source, Fixtures.PER_ITEM, 1, 0, null);
        Source.of(spec, new ProgramLauncher(Fixtures.context(home)), List.of(Fixtures.spawner(home)), ProcessLog.NONE)
                .read(sink);
        return sink.items;
    }

    @Test
    void onlyALinesFileIsTidiedAndNotThatOfAnOlderJob() throws Exception {
        Files.writeString(home.resolve("items"), "a \n \n");
        ItemSource stored = Json.read("""
                {"type": "lines", "path": "items", "temporary": false}""", ItemSource.class);

        assertThat(read(new ItemSource.Lines("items", false, true))).containsExactly("a");
        assertThat(read(stored)).containsExactly("a ", " ");
        assertThat(read(new ItemSource.Generator("cat items"))).containsExactly("a ", " ");
    }

    @Test
    void anEndlessLineIsRefused() {
        assertThatThrownBy(() -> read(new ItemSource.Lines("/dev/zero", false, true)))
                .hasMessage("line 1 of /dev/zero is over 64K, the limit for an item");
        assertThatThrownBy(() -> read(new ItemSource.Generator("yes | tr -d '\n'")))
                .hasMessage("line 1 of the generator's output is over 64K, the limit for an item");
    }

    @Test
    void aRangeHasBothEndsAndALimit() throws Exception {
        assertThat(read(new ItemSource.Range(-1, 1, 0))).containsExactly("-1", "0", "1");
        assertThat(read(ItemSource.Range.parse("008-011"))).containsExactly("008", "009", "010", "011");
        assertThat(read(ItemSource.Range.parse("-01-1"))).containsExactly("-01", "000", "001");
        assertThat(read(ItemSource.Range.parse("0-10"))).startsWith("0", "1");
        assertThat(read(Json.read("{\"type\":\"range\",\"first\":8,\"last\":9}", ItemSource.class)))
                .containsExactly("8", "9");
        assertThatThrownBy(() -> read(new ItemSource.Range(0, 1L << 50, 0))).hasMessageContaining("15,000,000");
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

    @Test
    void aGeneratorFailsWithItsLastPipelineButNotByAReaderThatHasEnough() throws Exception {
        assertThatThrownBy(() -> read(new ItemSource.Generator("(echo a; echo cut >&2; exit 4) | sort # a comment")))
                .hasMessage("the generator exited with code 4: cut");
        assertThatThrownBy(() -> read(new ItemSource.Generator("echo a; kill -PIPE $BASHPID | (exit 141)")))
                .hasMessage("the generator exited with code 141");
        assertThat(read(new ItemSource.Generator("set -eu; false | cat; yes | head -2")))
                .containsExactly("y", "y");
        assertThat(read(new ItemSource.Generator("while read -r a; do echo $a; done <<< b")))
                .containsExactly("b");
    }
}
