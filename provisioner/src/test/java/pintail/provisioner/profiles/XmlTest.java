package pintail.provisioner.profiles;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
    @TempDir
    Path path;

    private Folder root(String xml) {
        return new Folder(path).file("nodes/root.xml", xml);
    }

    @Test
    void namesTheLineOfEachFault() {
        root("<kickstart>\n<post>\n</pre></kickstart>").assertRefused(Map.of(), "nodes/root.xml:3", "malformed XML");
        root("").assertRefused(Map.of(), "nodes/root.xml:1", "malformed XML");
        root("<kickstart><post>\n&a;\n&b;</post></kickstart>")
                .assertRefused(Map.of("a", "1\n2"), "nodes/root.xml:3", "unknown entity &b;");
        root("<kickstart>\n<package cond='a ='>x</package></kickstart>")
                .assertRefused(Map.of(), "nodes/root.xml:2", "bad cond");
        root("\n<graph/>").assertRefused(Map.of(), "nodes/root.xml:2", "must be <kickstart>");
    }

    @Test
    void anEntityIsNeededOnlyWhereItIsUsed() {
        String kickstart = root("""
                <kickstart><description>&a;</description><!-- &b; -->
                <package cond="c">&c;</package><post><![CDATA[x=1&d;]]></post></kickstart>""").kickstart(Map.of());
        assertThat(Section.allOf(kickstart)).extracting(Section::body).containsExactly("", "x=1&d;\n");
    }

    @Test
    void readsInlineEntitiesWithoutTheDtd() throws IOException {
        Path dtd = Files.writeString(path.resolve("old.dtd"), "this is no DTD, so loading it would fail");
        for (String name : List.of("@KICKSTART_DTD@", dtd.toUri().toString())) {
            String kickstart = root("<!DOCTYPE kickstart SYSTEM '" + name + "' [<!ENTITY ssh 'openssh-&flavor;'>]>"
                            + "<kickstart><package>&ssh;</package></kickstart>")
                    .kickstart(Map.of("flavor", "server"));
            assertThat(Section.packagesOf(kickstart)).isEqualTo("openssh-server\n");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"<!ENTITY leak SYSTEM 'URI'>", "<!ENTITY % leak SYSTEM 'URI'> %leak;"})
    void refusesExternalEntities(String declaration) throws IOException {
        Path secret = Files.writeString(path.resolve("secret"), "hidden");
        root("<!DOCTYPE kickstart [\n"
                        + declaration.replace("URI", secret.toUri().toString())
                        + "]><kickstart><post>&leak;</post></kickstart>")
                .assertRefused(Map.of(), "nodes/root.xml:2", "is external, and is never loaded");
    }

    @Test
    void boundsTheExpansionOfEntities() {
        StringBuilder entities = new StringBuilder("<!ENTITY e0 'ha'>");
        for (int i = 1; i < 12; i++) {
            entities.append("<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>");
        }
        root("<!DOCTYPE kickstart [" + entities + "]>\n<kickstart>\n<post>&e11;</post></kickstart>")
                .assertRefused(Map.of(), "nodes/root.xml:3", "entity expansions");
    }

    @Test
    void readsFilesAsEditorsSaveThem() throws IOException {
        String xml = "<?xml version='1.0' encoding='%s'?>\n<kickstart><post>\necho café\n</post></kickstart>\n";
        String clean = root(xml.formatted("UTF-8")).kickstart(Map.of());
        assertThat(clean).contains("\necho café\n%end");
        assertThat(root("\uFEFF" + xml.formatted("UTF-8").replace("\n", "\r\n")).kickstart(Map.of()))
                .isEqualTo(clean);
        Files.writeString(path.resolve("nodes/root.xml"), xml.formatted("ISO-8859-1"), ISO_8859_1);
        assertThat(new Folder(path).kickstart(Map.of())).isEqualTo(clean);
        Files.writeString(path.resolve("nodes/root.xml"), xml.formatted("UTF-8"), ISO_8859_1);
        new Folder(path).assertRefused(Map.of(), "nodes/root.xml:3", "not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
    void nodesAndIncludesHaveTheEncodingThatTheyDeclare(Charset encoding) throws IOException {
        String head =
                "<?xml version='1.0' encoding='" + (encoding.name().contains("16") ? "UTF-16" : encoding) + "'?>\r\n";
        Folder folder = root("").file("include/part.xml", "");
        Files.writeString(path.resolve("include/part.xml"), head + "echo thé €", encoding);
        Files.writeString(
                path.resolve("nodes/root.xml"),
                head
                        + "<!DOCTYPE kickstart><kickstart><post>: café<include file='part.xml' mode='xml'/></post></kickstart>",
                encoding);

        assertThat(folder.kickstart(Map.of())).contains("\n: café\necho thé €\n");
    }

    @Test
    void aDeclarationThatAnEditorHasOutdatedIsNamed() {
        String xml = "<?xml version='1.0' encoding='ISO-8859-1'?><kickstart><post>echo café</post></kickstart>";

        root("\uFEFF" + xml).assertRefused(Map.of(), "nodes/root.xml:1", "encoding that it declares, ISO-8859-1");
        assertThat(root("\n  " + xml.replace("ISO-8859-1", "UTF-8")).kickstart(Map.of()))
                .contains("nodes/root.xml:2)", "\necho café\n");
        root(xml.replace("ISO-8859-1", "runes")).assertRefused(Map.of(), "nodes/root.xml:1", "unknown encoding RUNES");
    }

    @Test
    void boundsSizeAndDepth() {
        root("<kickstart>".repeat(33)).assertRefused(Map.of(), "nodes/root.xml:1", "limit \"32\"");
        assertThatThrownBy(() -> root(" ".repeat((4 << 20) + 1)).kickstart(Map.of()))
                .hasMessageEndingWith("larger than 4M");
    }

    @Test
    void aGraphIsBoundedByItsLinksAndNotByItsDepth() {
        Folder folder = root("<kickstart/>")
                .graph(IntStream.range(0, 10_000)
                        .mapToObj(index -> "<order head='n" + index + "' tail='n" + (index + 1) + "'/>")
                        .collect(joining()));
        assertThat(folder.resolve(Map.of()).nodes()).containsExactly("root");

        folder.graph("<edge>" + "<from>a</from><to>b</to>".repeat(317) + "</edge>")
                .assertRefused(Map.of(), "graphs/default/site.xml:1", "100000 edges and orders");
    }

    @ParameterizedTest
    @CsvSource({"é,e\u0301", "e\u0301,é"})
    void anAccentNamesOneNodeHoweverItIsComposed(String inGraph, String ofFile) {
        Folder folder = root("<kickstart/>").emptyNodes(ofFile).graph("<edge from='root' to='" + inGraph + "'/>");

        assertThat(folder.resolve(Map.of()).nodes()).containsExactly("root", "é");
    }

    @Test
    void aNodesNameMayHaveCombiningMarks() {
        assertThat(root("<kickstart/>")
                        .graph("<order head='हिंदी' tail='root'/>")
                        .resolve(Map.of())
                        .nodes())
                .containsExactly("root");
    }
}
