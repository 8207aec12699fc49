package pintail.provisioner.profiles;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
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
}
