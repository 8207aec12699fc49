package pintail.jobdriver.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.jobdriver.Fixtures;
import pintail.jobdriver.child.Launcher;
import pintail.jobdriver.text.Columns;
import pintail.protocol.work.Delivery;
import pintail.protocol.work.ItemSource;
import pintail.protocol.work.Program;

class CommandLineTest {
    private static final String AWKWARD = "-a  b'\"; * $(touch ran) `touch ran` $HOME {} \\n caf\u00e9 )";

    @TempDir
    Path home;

    private List<String> command(Program program, String separator, String item) {
        var delivery = new Delivery.PerItem(true, separator, null);
        Columns columns = Columns.of(Fixtures.spec(new ItemSource.Range(1, 1), delivery, 1, 0, null));
        return new CommandLine(program, delivery, new Launcher(Fixtures.context(home))).of(Fields.of(item, columns));
    }

    private String bash(String text, String separator, String item) throws IOException {
        Process bash = new Launcher(Fixtures.context(home))
                .builder()
                .command(command(new Program.Shell(text), separator, item))
                .redirectErrorStream(true)
                .start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{.}|d.d/a.tar.gz|d.d/a.tar",
                "{.}|d.d/a|d.d/a",
                "{/}|/d/e/a.txt|a.txt",
                "x{/.}y{}|d/a.txt|xayd/a.txt",
                "{}{}|{}|{}{}",
                "{2}-{1/.}|d/a.b\tc|c-a",
                "${1}{0}{}|a|${1}{0}a"
            })
    void replacesInOnePass(String argument, String item, String expected) {
        assertThat(command(new Program.Command(List.of("echo", argument)), "\\t", item)
                        .subList(1, 2))
                .containsExactly(expected);
    }

    @Test
    void appendsTheItemUnlessToldNotTo() {
        Program program = new Program.Command(List.of("echo", "{1}"));
        assertThat(command(program, null, "a b")).endsWith("{1}", "a b");
        var asItStands = new CommandLine(
                new Program.Command(List.of("echo", "{}")),
                new Delivery.PerItem(false, null, null),
                new Launcher(Fixtures.context(home)));
        assertThat(asItStands.of(Fields.of("a", null))).hasSize(2).endsWith("{}");
    }

    static Stream<Arguments> shellTexts() {
        return Stream.of(
                Arguments.of("printf '<%s>' {}", "<@>"),
                Arguments.of("printf '<%s>' x{}y '1 {} 2' \"3 {} 4\" $'\\'{}\\t'", "<x@y><1 @ 2><3 @ 4><'@\t>"),
                Arguments.of("printf '<%s>' \"$(printf '[%s]' {} \"{}\" '{}') it's {}\"", "<[@][@][@] it's @>"),
                Arguments.of("printf '<%s>' \"`printf '[%s]' {}`\"", "<[@]>"),
                Arguments.of("printf '<%s>' \"$(case a in a) printf '[%s]' {};; esac) {}\"", "<[@] @>"),
                Arguments.of("# it's a comment {}\nprintf '<%s>' {}", "<@>"),
                Arguments.of("f() { printf '<%s>' {}; }; shift; f other", "<@>"),
                Arguments.of("printf '<%s>' ${GREETING} \"${1}\" \\{} \"${none:-{}}\"", "<hello><@><{}><@>"),
                Arguments.of("cat <<END\nit's \"{}\"\nEND\nprintf '<%s>' {}", "it's \"@\"\n<@>"),
                Arguments.of("printf '<%s>' ${GREETING:1:${#GREETING}} $[ 1 + 2 ] {}", "<ello><3><@>"),
                Arguments.of(": $$[{}]; printf '<%s>' \"${GREETING:+{}}\"", "<@>"),
                Arguments.of("echo a b | awk '{print $2}'; printf '<%s>'", "b\n<@>"),
                Arguments.of("printf '<%s>'; # the end", "<@>"));
    }

    @ParameterizedTest
    @MethodSource("shellTexts")
    void anItemInShellTextIsExactAndInert(String text, String expected) throws IOException {
        assertThat(bash(text, null, AWKWARD)).isEqualTo(expected.replace("@", AWKWARD));
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void columnsAreNotShellParameters() throws IOException {
        assertThat(bash("echo {2} ${1} $(( ({1} + 1) * 2 )) {3}", "|", "20|b|")).isEqualTo("b 20|b| 42 \n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo $(( {} + 1 ))",
                "(( {} > 1 ))",
                "[[ \"{}\" -gt 1 ]]",
                "[[ 1 -eq {} ]]",
                "echo $[ {} + 1 ]",
                "echo ${HOME:{}}",
                "echo \"${PATH:${#HOME}:{}}\"",
                "echo ${a[@]:{}}"
            })
    void arithmeticTakesOnlyNumbers(String text) {
        assertThatThrownBy(() -> bash(text, null, "a[$(touch ran)]")).hasMessageContaining("is not a whole number");
    }

    @Test
    void aNumberServesAsAnOffset() throws IOException {
        assertThat(bash("echo ${GREETING:{1}:{2}} $[ {1} + {2} ] {3}", "|", "1|3|a  b"))
                .isEqualTo("ell 4 a  b\n");
    }

    @Test
    void refusesWhatCouldNeverRun() throws IOException {
        Files.writeString(home.resolve("plain"), "");
        assertThatThrownBy(() -> command(new Program.Command(List.of("./plain")), null, "a"))
                .hasMessage("the program ./plain is not an executable file");
        assertThatThrownBy(() -> bash("cat <<'END'\n{}\nEND", null, "a")).hasMessageContaining("quoted here-document");
    }
}
