package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import pintail.protocol.text.Refusal;
import pintail.provisioner.profiles.script.KickstartCommand;
import pintail.provisioner.profiles.script.ProfileScriptWriter;
import pintail.provisioner.profiles.script.SectionLines;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.SourceLocation;
import pintail.provisioner.profiles.xml.Text;
import pintail.provisioner.profiles.xml.XmlReader;

class ReadersPropertiesTest {
    private static final SourceLocation PLACE = new SourceLocation(Path.of("nodes/a.xml"), 1);

    private static Arbitrary<String> jumbleOf(String... parts) {
        return Arbitraries.of(parts).list().ofMaxSize(9).map(chosen -> String.join("", chosen));
    }

    @Provide
    Arbitrary<String> shell() {
        return jumbleOf(
                "V",
                "V",
                "'",
                "\"",
                "`",
                "\\",
                "$",
                "$(",
                "$((",
                "${",
                "$'",
                "$[",
                ")",
                "}",
                "]",
                "[[ ",
                " -eq ",
                " ]]",
                "<<",
                "<<-'E'",
                "<<E\n",
                "\nE\n",
                "\n",
                "#",
                "#!",
                " ",
                "|sh",
                "eval ",
                "case a in ",
                "esac",
                "a[",
                "]=",
                "%end");
    }

    @Property(seed = "1", tries = 1000)
    void noScriptHoldsAHostileValueOutsideItsAssignment(@ForAll("shell") String script) {
        String value = "$(hostile) `x`";
        Text text = new Text(script.chars()
                .<Text.Piece>mapToObj(letter -> letter == 'V'
                        ? new Text.Value("v", value, PLACE)
                        : new Text.Literal(Character.toString(letter)))
                .toList());
        try {
            assertThat(ProfileScriptWriter.write("bash", text, PLACE)
                            .replaceFirst("(?m)^_pintail_\\d='" + Pattern.quote(value) + "'$", ""))
                    .doesNotContain("hostile");
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageStartingWith("nodes/a.xml:1: ").hasMessageNotContaining("hostile");
        }
    }

    @Provide
    Arbitrary<String> texts() {
        return jumbleOf("a", "é", "😀", " ", "\t", "'", "\"", "\\", "#", ": ", "&", "<", "]]>", "&v;", "no", "1");
    }

    @Property(seed = "2", tries = 300)
    void aValueIsOneWordOfACommandInAnyQuotes(@ForAll("texts") String value) {
        for (String quote : List.of("", "'", "\"")) {
            Text line = Text.literal("--name " + quote)
                    .then(new Text(List.of(new Text.Value("v", value, PLACE))))
                    .then(quote + " last # note");

            assertThat(KickstartCommand.of(new Element("user", Map.of(), List.of(line), PLACE))
                            .words())
                    .containsExactly("--name", value, "last");
        }
    }

    @Provide
    Arbitrary<String> sections() {
        return jumbleOf("%end", "%pre", "%post", "%", "x", " ", "\t", "\n", "\r", "\f", "\u2028");
    }

    @Property(seed = "3", tries = 500)
    void aSectionLineIsOneWhoseFirstWordIsAKeyword(@ForAll("sections") String script) {
        assertThat(SectionLines.first(script))
                .isEqualTo(Pattern.compile("\\R")
                        .splitAsStream(script)
                        .map(line -> line.strip().split("\\s", 2)[0])
                        .filter(Set.of("%end", "%pre", "%post")::contains)
                        .findFirst());
    }

    @Property(seed = "4", tries = 200)
    void escapedTextStaysApartFromTheEntitiesBesideIt(@ForAll("texts") String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        Element post = (Element) XmlReader.fragment("<post>" + escaped + "&v;<!-- &w; --></post>", line -> PLACE)
                .get(0);

        assertThat(post.text().resolve(Map.of("v", "!"))).hasToString(text + "!");
    }

    @Property(seed = "5", tries = 200)
    void userDataReadsBackAsYaml(@ForAll("texts") String first, @ForAll("texts") String second) {
        Map<String, Object> data = Map.of("files", List.of(Map.of("content", first + "\n" + second + "\n"), first));

        assertThat(new org.yaml.snakeyaml.Yaml().<Object>load(YamlWriter.write(data)))
                .isEqualTo(data);
    }
}
