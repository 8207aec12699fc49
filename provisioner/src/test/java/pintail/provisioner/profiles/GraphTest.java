package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.provisioner.Programs;

class GraphTest {
    @TempDir
    Path path;

    private Folder folder() {
        return new Folder(path).emptyNodes("root", "a", "b", "c", "d", "e");
    }

    @Test
    void collectsEachNodeOnceAndSortsUnorderedOnesByName() {
        Folder folder = folder().graph("""
                <edge from="root"><to>c</to><to> b </to></edge>
                <edge to="a"><from>b</from><from>c</from></edge>
                <edge from="e" to="d"/>""");
        assertThat(folder.resolve(Map.of()).nodes()).containsExactly("a", "b", "c", "root");
    }

    @Test
    void ordersAroundTheMarkersAndThroughNodesThatWereNotCollected() {
        Folder folder = folder().graph("""
                <edge from="root"><to>a</to><to>b</to><to>c</to><to>d</to><to>e</to></edge>
                <order head="e" tail="HEAD"/>
                <order head="TAIL"><tail>a</tail></order>
                <order head="d" tail="unreached"/>
                <order tail="c"><head>unreached</head></order>
                <order head="root" tail="b" gen="other"/>""");
        assertThat(folder.resolve(Map.of()).nodes()).containsExactly("e", "d", "c", "b", "root", "a");
    }

    @Test
    void aFalseEdgeTakesItsDescendantsWithIt() {
        Folder folder = folder().graph("""
                <edge from="root" to="a" cond="x11"/>
                <edge from="a" to="b"/>
                <edge from="root" arch="i386, x86_64"><to os="linux">c</to><to release="8">d</to></edge>""");
        assertThat(folder.resolve(Map.of("arch", "x86_64", "os", "linux", "release", "9"))
                        .nodes())
                .containsExactly("c", "root");
        assertThat(folder.resolve(Map.of("arch", "aarch64", "os", "linux", "x11", "Yes"))
                        .nodes())
                .containsExactly("a", "b", "root");
    }

    @Test
    void namesACycleOfOrdersAndNotWhatMerelyFollowsIt() {
        folder().graph("""
                <order head="c" tail="d"/>
                <order head="a" tail="b"/>
                <order head="b" tail="a"/>
                <order head="b" tail="c"/>""")
                .assertRefused(
                        Map.of(),
                        "graphs/default/site.xml:2",
                        "a cycle of orders: b -> a (default/site.xml:3) -> b (default/site.xml:2)");
    }

    @Test
    void namesACycleOfEdges() {
        folder().graph("<edge from='root' to='a'/>\n<edge from='a' to='a'/>")
                .assertRefused(Map.of(), "graphs/default/site.xml:2", "a cycle of edges: a -> a");
    }

    @Test
    void namesTheEdgeToAMissingModule() {
        folder().graph("<edge from='root'>\n<to>a</to>\n<to>gone</to></edge>")
                .assertRefused(Map.of(), "graphs/default/site.xml:3", "there is no nodes/gone.xml");
    }

    @Test
    void laterLayersOverrideExtendAndReplaceNodesAndAllGraphsMerge() {
        Folder vendor = new Folder(path.resolve("vendor"))
                .graph("<edge from='root'><to>a</to><to>b</to></edge>")
                .node("root", "<package>old-root</package>")
                .node("a", "<package>a</package>")
                .node("b", "<package>old-b</package>");
        Folder site = new Folder(path.resolve("site"))
                .file("graphs/site.xml", "<graph><edge from='a' to='c'/></graph>")
                .node("root", "<package>root</package>")
                .node("c", "<package>c</package>")
                .file("site-nodes/extend-a.xml", "<kickstart><package>more-a</package></kickstart>")
                .file("site-nodes/extend-b.xml", "<kickstart><package>more-b</package></kickstart>")
                .file("site-nodes/replace-b.xml", "<kickstart><package>b</package></kickstart>");
        Profile profile =
                Profiles.read(List.of(vendor.path(), site.path()), false).resolve("root", Map.of());
        assertThat(Section.packagesOf(Kickstart.of(profile))).isEqualTo("a\nb\nc\nmore-a\nroot\n");
    }

    @Test
    void graphvizDrawsTheGraph() throws Exception {
        Programs.need("dot");
        folder().graph("""
                <edge from="root" to="a" cond='rack == "1"'/>
                <edge from="root" to="no-file"/>
                <edge from="d" to="e"/>
                <order head="a" tail="root"/>""");
        Profiles profiles = Profiles.read(List.of(path), false);
        Files.writeString(path.resolve("graph.dot"), profiles.dot("root", null));
        assertThat(Programs.output(path, "dot", "-Tplain", "graph.dot"))
                .contains("edge root a ", "rack == \\\"1\\\"", "edge a root ", "dashed", " red ")
                .doesNotContain("edge d e");
        assertThat(profiles.dot(null, Map.of())).contains("\"d\" -> \"e\"").doesNotContain("\"root\" -> \"a\"");
    }
}
