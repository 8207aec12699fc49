package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static pintail.provisioner.distribution.Fixtures.ducc;
import static pintail.provisioner.distribution.Fixtures.metadata;
import static pintail.provisioner.distribution.Fixtures.offered;
import static pintail.provisioner.distribution.Fixtures.rpm;
import static pintail.provisioner.distribution.Fixtures.write;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.protocol.text.Refusal;
import pintail.provisioner.Programs;

class DistTest {
    @TempDir
    Path folder;

    private Path out;
    private Path vendor;
    private Path site;

    @BeforeEach
    void nameTheFolders() {
        out = folder.resolve("out");
        vendor = folder.resolve("vendor");
        site = folder.resolve("sité files");
    }

    @Test
    void keepsTheLastBuiltThenTheLaterLayerUnlessForced() throws Exception {
        Path updates = folder.resolve("updates");
        Path force = folder.resolve("force");
        for (String name : List.of("patched", "tied", "stale", "forced")) {
            rpm(vendor, name, "2", 10);
        }
        rpm(vendor, "patched", "2", 10, "-bb", "i686", "");
        rpm(updates, "patched", "0.5", 15);
        rpm(updates, "patched", "1", 20);
        rpm(updates, "patched", "3", 30, "-bs", "noarch", "");
        Path tied = rpm(site, "tied", "1", 10);
        rpm(site, "stale", "3", 5);
        rpm(force, "forced", "1", 1);

        Fixtures.Outcome outcome = ducc(
                        "dist", out, "--force", force, "--site", site, "--updates", updates, "--vendor", vendor)
                .succeeded();

        assertThat(offered(out))
                .containsExactlyInAnyOrder(
                        "patched-1-1.noarch",
                        "patched-2-1.i686",
                        "tied-1-1.noarch",
                        "stale-2-1.noarch",
                        "forced-1-1.noarch");
        assertThat(outcome.out())
                .contains(
                        "tied-1-1.noarch (site " + site + ") replaces tied-2-1.noarch (vendor " + vendor + ")",
                        vendor + ": 2 of 5 packages kept");
        assertThat(outcome.err())
                .contains(
                        "stale-3-1.noarch (site " + site + ") is left out: it was built 1970-01-06",
                        "--force",
                        "no layer has images/pxeboot/vmlinuz");
        assertThat(Files.isSameFile(tied, out.resolve("Packages/tied-1-1.noarch.rpm")))
                .isTrue();
    }

    @Test
    void makesOneRepositoryOfAMediumWithTwo() throws Exception {
        medium();
        ducc("dist", out, "--vendor", vendor).succeeded();
        Path child = folder.resolve("child");
        write(site.resolve("images/install.img"), "the site's");
        assertThat(ducc("dist", child, "--parent", out, "--vendor", vendor, "--site", site)
                        .succeeded()
                        .err())
                .isEmpty();

        for (Path tree : List.of(out, child)) {
            assertThat(offered(tree))
                    .containsExactlyInAnyOrder("shell-1-1.noarch", "node-16-1.noarch", "node-20-1.noarch");
            assertThat(metadata(tree, "group"))
                    .containsOnlyOnce("<id>core</id>")
                    .containsOnlyOnce(">shell<")
                    .containsOnlyOnce(">node<");
            assertThat(metadata(tree, "modules")).containsOnlyOnce("node-0:20-1.noarch");
            assertThat(tree.resolve("images/pxeboot/vmlinuz")).hasContent("kernel");
            assertThat(tree.resolve(".treeinfo"))
                    .content()
                    .doesNotContain("AppStream", "sha256", "\r", "BaseOS/")
                    .contains("mainimage = images/install.img", "variants = BaseOS\n", "repository = .\n")
                    .containsOnlyOnce("[variant-");
        }
        assertThat(child.resolve("images/install.img")).hasContent("the site's");
    }

    @Test
    void dnfResolvesGroupsAndModulesFromTheTree() throws Exception {
        medium();
        ducc("dist", out, "--vendor", vendor).succeeded();
        assertThat(dnf("group", "info", "core")).contains("shell", "node");
        assertThat(dnf("repoquery", "node")).contains("node-0:16-1.noarch").doesNotContain("node-0:20");
        dnf("module", "enable", "node:20");
        assertThat(dnf("repoquery", "node")).contains("node-0:20-1.noarch").doesNotContain("node-0:16");
    }

    @Test
    void aDamagedPackageIsNamedAndTheServedTreeStays() throws Exception {
        rpm(vendor, "shell", "1", 1);
        ducc("dist", out, "--vendor", vendor).succeeded();
        Path file = rpm(site, "shell", "2", 2);
        byte[] sound = Files.readAllBytes(file);
        int payload = (int) Rpm.read(file).payloadStart();
        Map<String, byte[]> damages = Map.of(
                "does not start like one", "<html>Not found</html>".getBytes(UTF_8),
                "cut short", Arrays.copyOf(sound, sound.length - 1),
                "header is malformed", flipped(sound, 96),
                "header does not match", flipped(sound, payload - 20),
                "content does not match", flipped(sound, payload + 20));
        for (Map.Entry<String, byte[]> damage : damages.entrySet()) {
            Files.write(file, damage.getValue());
            ducc("dist", out, "--vendor", vendor, "--site", site).refused(file.toString(), damage.getKey());
            assertThat(offered(out)).containsExactly("shell-1-1.noarch");
        }
        Files.write(file, sound);
        ducc("dist", out, "--vendor", vendor, "--site", site).succeeded();
        assertThat(offered(out)).containsExactly("shell-2-1.noarch");
        assertThat(TreeFiles.namesIn(folder.resolve(".out.builds"))).noneMatch(name -> name.contains("shell-1"));
    }

    @Test
    void damageAnywhereIsRefusedOrHarmless() throws Exception {
        Path file = rpm(site, "shell", "2", 2);
        byte[] sound = Files.readAllBytes(file);
        Rpm expected = Rpm.read(file);
        for (int position = 0; position < sound.length; position += 3) {
            // Some file systems flush a file that is truncated and written again.
            Files.write(file, flipped(sound, position), StandardOpenOption.WRITE);
            Throwable thrown = catchThrowable(() -> assertThat(Rpm.read(file)).isEqualTo(expected));
            assertThat(thrown)
                    .as("byte %d", position)
                    .matches(failure -> failure == null || failure instanceof Refusal);
        }
    }

    @Test
    void destroysNothingThatIsNotADistribution() throws Exception {
        rpm(vendor, "shell", "1", 1);
        Path notes = write(out.resolve("notes.txt"), "mine");
        ducc("dist", out, "--vendor", vendor).refused("is not a distribution");
        ducc("dist", notes, "--vendor", vendor).refused("is not a distribution");
        assertThat(notes).hasContent("mine");

        Files.delete(notes);
        ducc("dist", out, "--vendor", vendor).succeeded();
        write(notes, "mine");
        ducc("dist", out, "--vendor", vendor).refused("notes.txt is no part of the distribution");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void buildsWhereTheAdministratorsLinkLeads() throws Exception {
        Files.setPosixFilePermissions(rpm(vendor, "shell", "1", 1), PosixFilePermissions.fromString("rw-------"));
        Path disk = Files.createDirectories(folder.resolve("disk/tree"));
        Files.createSymbolicLink(out, disk);
        ducc("dist", out, "--vendor", vendor).succeeded();
        ducc("dist", out, "--vendor", vendor).succeeded();
        assertThat(Files.readSymbolicLink(out)).isEqualTo(disk);
        assertThat(Files.getPosixFilePermissions(disk.resolve("Packages/shell-1-1.noarch.rpm")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(Files.getPosixFilePermissions(TreeFiles.visibleIn(vendor).get(0)))
                .hasSize(2);
    }

    @Test
    void refusesLayersThatMakeNoTree() throws Exception {
        ducc("dist", out).refused("at least one layer");
        ducc("dist", out, "--vendor", vendor).refused(vendor + ": no such file or folder");
        Files.createDirectory(vendor);
        ducc("dist", out, "--vendor", vendor).refused("mounted");
        ducc("dist", out, "--site", vendor).refused("no layer has a binary package");
        rpm(vendor, "shell", "1", 1);
        ducc("dist", out, "--parent", vendor).refused("give it as --vendor");
        ducc("dist", vendor.resolve("out"), "--vendor", vendor).refused("overlap");
        write(vendor.resolve(Repodata.INDEX), "<repomd>\n<data>");
        ducc("dist", out, "--vendor", vendor).refused("repomd.xml:2: ");
        assertThat(out).doesNotExist();
    }

    private String dnf(String... arguments) throws Exception {
        Programs.needRoot();
        Stream<String> options = Stream.of(
                "-qy",
                "--noplugins",
                "--config=" + write(folder.resolve("dnf.conf"), "[main]\n"),
                "--installroot=" + folder.resolve("root"),
                "--releasever=9",
                "--setopt=reposdir=/dev/null",
                "--setopt=module_platform_id=platform:el9",
                "--repofrompath=tree," + out);
        return Programs.outputOf(
                "dnf", Stream.concat(options, Stream.of(arguments)).toArray());
    }

    /** Laid out like a DVD of the RHEL 9 family. */
    private void medium() throws Exception {
        rpm(vendor.resolve("BaseOS/Packages/s"), "shell", "1", 1);
        rpm(vendor.resolve("AppStream/Packages/n"), "node", "16", 1);
        rpm(vendor.resolve("AppStream/Packages/n"), "node", "20", 2, "-bb", "noarch", "ModularityLabel: node:20:1:abc");
        for (Map.Entry<String, String> member :
                Map.of("BaseOS", "shell", "AppStream", "node").entrySet()) {
            Path comps = write(folder.resolve("comps.xml"), """
                    <?xml version="1.0" encoding="UTF-8"?>
                    <!DOCTYPE comps PUBLIC "-//Red Hat, Inc.//DTD Comps info//EN" "comps.dtd">
                    <comps><group><id>core</id><name>Core</name><name xml:lang="fr">Cœur</name><description>Least</description>
                    <packagelist><packagereq type="mandatory">%s</packagereq></packagelist></group></comps>
                    """.formatted(member.getValue()));
            Programs.outputOf("createrepo_c", "--groupfile", comps, vendor.resolve(member.getKey()));
        }
        Path modules = write(folder.resolve("modules.yaml"), """
                ---
                document: modulemd
                version: 2
                data:
                  name: node
                  stream: "20"
                  version: 1
                  context: abc
                  arch: noarch
                  summary: A test
                  description: A test.
                  license:
                    module: [MIT]
                  artifacts:
                    rpms: ["node-0:20-1.noarch"]
                ...
                """);
        Programs.outputOf(
                "modifyrepo_c",
                "--mdtype=modules",
                "--compress-type=xz",
                modules,
                vendor.resolve("AppStream/repodata"));
        write(vendor.resolve("images/pxeboot/vmlinuz"), "kernel");
        write(vendor.resolve("images/install.img"), "the vendor's");
        write(vendor.resolve(".treeinfo"), """
                [checksums]
                images/install.img = sha256:00
                [general]
                packagedir = AppStream/Packages
                repository = AppStream
                variant = AppStream
                [stage2]
                mainimage = images/install.img
                [tree]
                variants = AppStream,BaseOS
                [variant-AppStream]
                repository = AppStream
                [variant-BaseOS]
                packages = BaseOS/Packages
                """.replace("\n", "\r\n"));
    }

    private static byte[] flipped(byte[] sound, int position) {
        byte[] damaged = sound.clone();
        damaged[position] = (byte) ~damaged[position];
        return damaged;
    }
}
