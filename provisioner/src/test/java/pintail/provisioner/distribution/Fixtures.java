package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import pintail.provisioner.Programs;
import pintail.provisioner.ProvisionMain;

/** Real packages and repositories, and the command that merges them. */
final class Fixtures {
    record Outcome(int code, String out, String err) {
        Outcome succeeded() {
            assertThat(code).as(err).isZero();
            return this;
        }

        void refused(String... causes) {
            assertThat(code).as(out).isNotZero();
            assertThat(err).hasLineCount(1).contains(causes);
        }
    }

    private static final Map<List<Object>, byte[]> BUILT = new HashMap<>();

    private Fixtures() {}

    static Outcome ducc(Object... arguments) {
        Programs.need("createrepo_c");
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = ProvisionMain.run(
                new PrintWriter(out),
                new PrintWriter(err),
                Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
        return new Outcome(code, out.toString(), err.toString());
    }

    static Path rpm(Path folder, String name, String version, int day) throws Exception {
        return rpm(folder, name, version, day, "-bb", "noarch", "");
    }

    /** Builds a package on a day of 1970. Its file's name says nothing of it. */
    static Path rpm(Path folder, String name, String version, int day, String stage, String arch, String tags)
            throws Exception {
        List<Object> recipe = List.of(name, version, day, stage, arch, tags);
        if (!BUILT.containsKey(recipe)) {
            BUILT.put(recipe, build(name, version, day, stage, arch, tags));
        }
        return Files.write(Files.createDirectories(folder).resolve(UUID.randomUUID() + ".rpm"), BUILT.get(recipe));
    }

    private static byte[] build(String name, String version, int day, String stage, String arch, String tags)
            throws Exception {
        Path top = Files.createTempDirectory("rpmbuild");
        try {
            Path spec = Files.writeString(
                    top.resolve("it.spec"),
                    "Name: " + name + "\nVersion: " + version + "\nRelease: 1\nSummary: A test\nLicense: MIT\n" + tags
                            + "\n%description\nA test.\n%files\n");
            Programs.need("rpmbuild");
            Programs.outputOf(
                    "env",
                    "SOURCE_DATE_EPOCH=" + day * 86_400,
                    "rpmbuild",
                    stage,
                    "--target",
                    arch,
                    "--define",
                    "_topdir " + top,
                    "--define",
                    "_dbpath " + top,
                    "--define",
                    "use_source_date_epoch_as_buildtime 1",
                    spec);
            String built = TreeFiles.namesIn(top).stream()
                    .filter(file -> file.endsWith(".rpm"))
                    .findFirst()
                    .orElseThrow();
            return Files.readAllBytes(top.resolve(built));
        } finally {
            TreeFiles.delete(top);
        }
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    static String metadata(Path tree, String type) throws IOException {
        return new String(
                Repodata.content(Repodata.parts(tree.resolve(Repodata.INDEX)).get(type)), UTF_8);
    }

    /** The packages that the repodata offers, each of which must be where it says. */
    static List<String> offered(Path tree) throws IOException {
        return Pattern.compile("<location href=\"(Packages/(.*?)\\.rpm)\"")
                .matcher(metadata(tree, "primary"))
                .results()
                .map(found -> {
                    assertThat(tree.resolve(found.group(1))).isRegularFile();
                    return found.group(2);
                })
                .toList();
    }
}
