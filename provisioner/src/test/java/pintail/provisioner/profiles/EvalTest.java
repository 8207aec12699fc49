package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.provisioner.Programs;

class EvalTest {
    @TempDir
    Path path;

    private String kickstart(String content, Eval eval) {
        new Folder(path).node("root", content);
        return Kickstart.of(new Profiles(List.of(path), eval).resolve("root", Map.of("v", "$(echo no) <b>")));
    }

    @Test
    void isOffByDefaultAndMattersOnlyWhereItIsReached() {
        String eval = "<eval>touch " + path + "/ran</eval>";
        Folder folder = new Folder(path)
                .node("root", "<post cond='wanted'>\n" + eval + "</post>")
                .node("other", eval);
        assertThat(folder.resolve(Map.of()).scripts()).isEmpty();
        folder.assertRefused(Map.of("wanted", "yes"), "nodes/root.xml:2", "<eval> would run a program");
        assertThat(path.resolve("ran")).doesNotExist();
    }

    @Test
    void insertsItsOutputAsTextOrXml() throws Exception {
        List<Section> sections = Section.allOf(kickstart("""
                <eval mode="xml" shell="bash">echo "&lt;package>p$((1 + 1))&lt;/package>"</eval>
                <post><eval>echo echo &v;</eval></post>""", Eval.STANDARD));
        assertThat(sections.get(0).body()).isEqualTo("p2\n");
        assertThat(Programs.script(path, "bash", sections.get(1).body())).isEqualTo("$(echo no) <b>\n");
        assertThatThrownBy(() -> kickstart("<eval mode='xml'>echo &v;</eval>", Eval.STANDARD))
                .hasMessageContaining("would become XML");
    }

    @Test
    void isBoundedInTimeAndOutputAndMustSucceed() {
        assertThatThrownBy(() -> kickstart("<eval>sleep 60 &amp; sleep 60</eval>", new Eval(Duration.ofMillis(200))))
                .hasMessageContaining("root.xml:1: <eval> did not finish");
        assertThatThrownBy(() -> kickstart("<eval>yes</eval>", Eval.STANDARD)).hasMessageContaining("more than 1M");
        assertThatThrownBy(() -> kickstart("<eval>echo why >&amp;2; exit 3</eval>", Eval.STANDARD))
                .hasMessageEndingWith("exited with 3: why");
    }
}
