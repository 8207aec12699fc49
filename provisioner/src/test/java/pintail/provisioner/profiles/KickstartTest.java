package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.provisioner.Programs;

class KickstartTest {
    @TempDir
    Path path;

    private Folder root(String content) {
        return new Folder(path).node("root", content);
    }

    @Test
    void printsCommandsThenPackagesThenScripts() {
        Folder folder = root("""
                <post order="last">echo last</post>
                <post arg="--nochroot" interpreter="/usr/bin/python3">print("&hostname;")</post>
                <pre>echo pre</pre>
                <package disable="0">sendmail</package><package disable="1">vim</package><package> vim </package>
                <package type="meta">Development Tools</package><package gen="cloud-init">qemu-guest-agent</package>
                <main><lang>&lang;</lang><zerombr/><part>/
                    --grow</part><halt arch="s390x"/></main>""");
        assertThat(folder.kickstart(Map.of("hostname", "n1", "lang", "en_US"))).isEqualTo("""
                # Traversal order:
                # root

                lang en_US
                zerombr
                part / --grow

                %packages --ignoremissing
                @Development Tools
                vim
                -sendmail
                %end

                # from root (nodes/root.xml:3)
                %pre --interpreter=/bin/bash
                echo pre
                %end

                # from root (nodes/root.xml:2)
                %post --nochroot --interpreter=/usr/bin/python3
                print("n1")
                %end

                # from root (nodes/root.xml:1)
                %post --interpreter=/bin/bash
                echo last
                %end
                """);
    }

    @Test
    void leavesOutWhatRhel9RefusesAndWarns() {
        Profile profile = root("<main><text/>\n<install/>\n<authconfig>--enableshadow</authconfig></main>\n<screen/>")
                .resolve(Map.of());
        assertThat(Kickstart.of(profile))
                .contains("\ntext\nauthconfig --enableshadow\n")
                .doesNotContain("install");
        Path file = path.resolve("nodes/root.xml");
        assertThat(profile.warnings())
                .containsExactly(
                        file + ":2: install is an error in RHEL 9, and is left out",
                        file + ":3: authconfig is deprecated in RHEL 9: use authselect",
                        file + ":4: <screen> means nothing here, and is left out");
    }

    @Test
    void filesAreWrittenAsDescribed() throws Exception {
        String kickstart =
                root("""
                <post>
                who=ada
                <file name="etc/deep/a" perms="640" owner="&me;">
                $who `x` \\
                EOF
                %end
                </file>
                <file name="etc/deep/a" mode="append" vars="expanded">$who</file>
                <file name="etc/deep/a">
                </file>
                <file name="&folder;/$who" expr="echo one; echo two"/>
                <file name="other" os="sunos">x</file>
                </post>""").kickstart(Map.of("me", System.getProperty("user.name"), "folder", "my files", "os", "linux"));
        assertThat(Programs.script(path, "bash", Section.allOf(kickstart).get(1).body()))
                .isEmpty();
        assertThat(Files.readString(path.resolve("etc/deep/a"))).isEqualTo("$who `x` \\\nEOF\n%end\nada\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path.resolve("etc/deep/a"))))
                .isEqualTo("rw-r-----");
        assertThat(path.resolve("my files/ada")).hasContent("one\ntwo");
        assertThat(path.resolve("other")).doesNotExist();
    }

    @Test
    void bootScriptsAreInstalledInOrderAndRunOnce() throws Exception {
        String kickstart = root("<boot order='post'>echo late &v;</boot><boot>echo early; false</boot><post>:</post>")
                .kickstart(Map.of("v", "$(id)\nEOF"));
        List<Section> sections =
                Section.allOf(kickstart.replace("/var/lib/", path + "/").replace("/etc/systemd/system/", ""));
        assertThat(sections.get(1).body()).isEqualTo(":\n");
        assertThat(Programs.script(
                        path,
                        "bash",
                        "systemctl() { echo \"$@\"; }\n" + sections.get(2).body()
                                + sections.get(3).body()))
                .isEqualTo("enable pintail-first-boot.service\n");
        String start = Files.readAllLines(path.resolve("pintail-first-boot.service")).stream()
                .filter(line -> line.startsWith("ExecStart="))
                .findFirst()
                .orElseThrow()
                .replace("ExecStart=", "")
                .replace("$$", "$");
        assertThat(Programs.run(path, "sh", "-c", start)).isEqualTo(new Programs.Result(1, "early\nlate $(id)\nEOF\n"));
        assertThat(path.resolve("pintail-provision/first-boot")).isEmptyDirectory();
    }

    @Test
    void variablesAreSetCopiedAndCarriedToLaterNodes() {
        String kickstart = root("<post>echo <var name='b'/> <var name='rack'/> x<var name='unknown'/>y</post>")
                .node("first", "<var name='a' val='r&rack;'/><var name='b' ref='a'/><var name='a' val='later'/>")
                .graph("<edge from='root' to='first'/>")
                .kickstart(Map.of("rack", "3"));
        assertThat(kickstart).contains("\necho r3 3 xy\n");
    }

    @Test
    void includesTextOrXml() {
        String kickstart = root("""
                <include file="more/packages.xml" mode="xml"/><post><include file="raw"/><sinclude file="none"/></post>""")
                .file("include/more/packages.xml", "<?xml version='1.0'?>\n<package>&name;</package>")
                .file("include/raw", "a <b && c &name;\n")
                .kickstart(Map.of("name", "gcc"));
        assertThat(Section.allOf(kickstart)).extracting(Section::body).containsExactly("gcc\n", "a <b && c &name;\n");
    }

    @Test
    void confinesIncludesToTheirFolder() throws IOException {
        new Folder(path).file("secret", "hidden").file("include/loop", "\n<include file='loop' mode='xml'/>");
        Files.createSymbolicLink(path.resolve("include/link"), path.resolve("secret"));
        for (String name : List.of("../secret", path + "/secret", "link")) {
            root("<post><sinclude file='&f;'/></post>")
                    .assertRefused(Map.of("f", name), "nodes/root.xml:1", "outside the include folder");
        }
        root("<include file='none'/>").assertRefused(Map.of(), "nodes/root.xml:1", "there is no include/none");
        root("<include file='loop' mode='xml'/>").assertRefused(Map.of(), "include/loop:2", "a cycle of includes");
    }

    @Test
    void boundsIncludesThatMultiply() {
        Folder folder = root("<post><include file='9' mode='xml'/></post>").file("include/0", "ha");
        for (int i = 1; i < 10; i++) {
            folder.file("include/" + i, ("<include file='" + (i - 1) + "' mode='xml'/>").repeat(10));
        }
        assertThatThrownBy(() -> folder.resolve(Map.of())).hasMessageContaining("may have 2000 includes");
    }

    @Test
    void refusesAScriptThatWouldEndItsOwnSection() {
        root("\n<post>true\n  %end\n</post>").assertRefused(Map.of(), "nodes/root.xml:2", "starts with %end");
    }
}
