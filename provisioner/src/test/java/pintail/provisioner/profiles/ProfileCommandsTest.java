package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.provisioner.ProvisionMain;

class ProfileCommandsTest {
    @TempDir
    Path path;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String verb, String... more) {
        String[] arguments = Stream.concat(
                        Stream.of(verb, "--profiles", path.toString(), "--root", "root"), Stream.of(more))
                .toArray(String[]::new);
        return ProvisionMain.run(new PrintWriter(out), new PrintWriter(err), arguments);
    }

    @Test
    void optionsWinOverTheSiteFileAndWarningsGoToStderr() {
        new Folder(path)
                .node("root", "<main><lang>&lang;</lang><url>--url=&url;</url><mouse/></main>")
                .file("site", "\uFEFF# Ours\r\n\r\nlang = de_DE \r\nurl=old\r\n");
        assertThat(run("kickstart", "--site", path + "/site", "--attr", "url=http://h/?a=1,2"))
                .isZero();
        assertThat(out.toString())
                .contains("\nlang de_DE\nurl --url=http://h/?a=1,2\n")
                .doesNotContain("mouse");
        assertThat(err.toString()).contains("warning: " + path + "/nodes/root.xml:1: mouse");
    }

    @Test
    void aFaultIsOneLineAndNothingIsPrinted() {
        new Folder(path).node("root", "").file("site", "a=1\nb\n");
        assertThat(run("cloud-init", "--site", path + "/site")).isEqualTo(2);
        assertThat(out.toString()).isEmpty();
        assertThat(err.toString()).isEqualTo("ducc: " + path + "/site:2: expected name=value\n");
    }

    @Test
    void evalRunsOnlyWhenAskedFor() {
        new Folder(path).node("root", "<package><eval>echo gcc</eval></package>");
        assertThat(run("kickstart")).isEqualTo(2);
        assertThat(run("kickstart", "--eval")).isZero();
        assertThat(Section.packagesOf(out.toString())).isEqualTo("gcc\n");
    }

    @Test
    void quotesAroundASiteValueAreRefusedAndThoseWithinItKept() {
        Folder folder = new Folder(path).node("root", "<post><file name='/x'>&a;</file></post>");
        for (String quoted : List.of("\"2\"", "'2'")) {
            folder.file("site", "\na = " + quoted);
            assertThat(run("kickstart", "--site", path + "/site")).isEqualTo(2);
        }
        assertThat(err.toString().lines())
                .hasSize(2)
                .allMatch(line -> line.contains("site:2: the quotes would be part"));
        folder.file("site", "a=\"cycle\" \"now\"");
        assertThat(run("kickstart", "--site", path + "/site")).isZero();
        assertThat(out.toString()).contains("\"cycle\" \"now\"");
    }
}
