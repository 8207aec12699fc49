package pintail.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.work.WorkFolder;
import pintail.system.support.Api;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;
import pintail.system.support.Outcome;
import pintail.system.support.Shell;

/** Root's cluster and an ordinary user: links planted in log folders, and an administrator who acts for that user. */
@Extended
class AccessIT extends OnSharedCluster {
    private static final String SECRET = "only-root-may-read-this";
    /** A process log's name ends in a pid, so a link is planted for each of the next so many. */
    private static final int PIDS_AHEAD = 20_000;

    private Path vault(String name) throws IOException {
        return Files.createDirectory(
                me.folder().resolve(name),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private static void plant(Shell user, Path link, Path target) {
        user.with("LINK", link.toString())
                .with("TARGET", target.toString())
                .bash("ln -sfT \"$TARGET\" \"$LINK\"")
                .succeeded();
    }

    private static Path only(Path folder, String glob) throws IOException {
        try (var found = Files.newDirectoryStream(folder, glob)) {
            return found.iterator().next();
        }
    }

    @Test
    void linksInAFinishedJobsFolderRevealNothing() throws IOException {
        Shell nobody = sandbox.secondUser();
        Api owner = Api.of(nobody);
        Path vault = vault("finished");
        nobody.write("secret items", SECRET + "-1\n" + SECRET + "-2\n");
        WorkView job = nobody.runJob(
                "--memory 64M --processes 1 --lines",
                "secret items",
                "--shell",
                "echo {}; echo {} >&2; [[ {} == *1 ]]");
        Path folder = Path.of(job.spec().logDirectory());
        await().until(() -> Files.readString(folder.resolve("ducc.log")).contains(" Completed: "));
        assertThat(shown(owner, job)).as("before any link").contains(SECRET, "log: " + SECRET);

        // Each link leads to the real thing, now root's alone, so a reader with root's rights would find it valid.
        for (Path path : List.of(folder, folder.resolve(WorkFolder.MARKER), only(folder, "*.journal"))) {
            Path hidden = Files.move(path, vault.resolve("moved"));
            plant(nobody, path, hidden);
            for (Api reader : List.of(owner, api)) {
                String results = reader.send("GET", "/api/v1/work/" + job.id() + "/results", "")
                        .body();
                assertThat(path.toString().endsWith(".journal") ? results : shown(reader, job))
                        .as("with a link at %s", path)
                        .doesNotContain(SECRET)
                        .contains("denied");
            }
            Files.delete(path);
            Files.move(hidden, path);
        }

        Map<Path, byte[]> hidden = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file :
                    files.filter(each -> !each.endsWith(WorkFolder.MARKER)).toList()) {
                Path target = Files.move(file, vault.resolve(file.getFileName()));
                hidden.put(target, Files.readAllBytes(target));
                plant(nobody, file, target);
            }
        }
        Outcome refused = nobody.ducc("retry " + job.id());
        refused.refused(1, "cannot be read");
        assertThat(refused.err()).doesNotContain(SECRET);
        WorkView retry =
                nobody.ducc("retry --current-env --wait --json " + job.id()).json(WorkView.class);
        assertThat(retry.status().succeeded()).isFalse();
        assertThat(retry.status().reason()).contains("denied").doesNotContain(SECRET);
        for (Api reader : List.of(owner, api)) {
            assertThat(shown(reader, job) + shown(reader, retry)).doesNotContain(SECRET);
        }
        hidden.forEach((file, bytes) -> assertThat(file).hasBinaryContent(bytes));
    }

    private static String shown(Api reader, WorkView work) {
        String logs =
                reader.send("POST", "/api/v1/work/" + work.id() + "/logs", "").body();
        String text = Json.MAPPER
                .readTree(logs)
                .path("chunks")
                .valueStream()
                .flatMap(chunk -> new String(
                                Base64.getDecoder().decode(chunk.get("base64").asString()), UTF_8)
                        .lines())
                .map(line -> "log: " + line + "\n")
                .collect(joining());
        return logs
                + text
                + reader.send("GET", "/api/v1/work/" + work.id() + "/results", "")
                        .body();
    }

    @Test
    void linksThatWaitForAJobOverwriteNothing() throws IOException {
        Shell nobody = sandbox.secondUser();
        Api owner = Api.of(nobody);
        Path vault = vault("waiting");
        Path target = Files.writeString(vault.resolve("file"), SECRET);
        WorkId gate = nobody.submit("reserve --memory 64M");
        Map<String, WorkView> works = new LinkedHashMap<>();
        for (String name :
                List.of("ducc.log", "results.1.journal", "items.1.spool", WorkFolder.MARKER, "folder", "process log")) {
            String kind = name.equals("process log") ? "\"kind\": \"reservation\"" : "\"range\": \"1-1\"";
            WorkView work = Json.read(
                    owner.send("POST", "/api/v1/work", """
                    {%s, "command": ["echo", "written"], "memory": "64M", "after_any": "%s", "working_directory": "%s", "log_dir": "ducc/logs"}
                    """.formatted(kind, gate, nobody.folder()))
                            .body(),
                    WorkView.class);
            works.put(name, work);
            Path folder = Path.of(work.spec().logDirectory());
            if (name.equals("folder")) {
                Files.writeString(vault.resolve(WorkFolder.MARKER), work.spec().uuid() + "\n");
                plant(nobody, folder, vault);
            } else {
                nobody.with("FOLDER", folder.toString())
                        .bash("mkdir -p \"$FOLDER\" && echo " + work.spec().uuid() + " > \"$FOLDER/.ducc-work\"")
                        .succeeded();
                plant(nobody, folder.resolve(name), target);
            }
        }
        plantAtProcessLogs(requireNonNull(works.get("process log")), target);
        nobody.ducc("unreserve " + gate).succeeded();

        works.forEach((name, submitted) -> {
            WorkView work = api.awaitCompleted(submitted.id());
            assertThat(work + shown(owner, work) + shown(api, work)).as(name).doesNotContain(SECRET);
            if (name.equals("folder") || name.equals(WorkFolder.MARKER)) {
                assertThat(work.spec().logDirectory())
                        .as("it takes another folder")
                        .isEqualTo(submitted.spec().logDirectory() + ".2");
            } else if (name.equals("process log")) {
                assertThat(work.status().reason()).contains("cannot be written by user nobody");
            }
        });
        assertThat(target).hasContent(SECRET);
        assertThat(vault.toFile().list()).containsExactlyInAnyOrder("file", WorkFolder.MARKER);
    }

    private void plantAtProcessLogs(WorkView work, Path target) throws IOException {
        long most = Long.parseLong(me.bash("cat /proc/sys/kernel/pid_max").out().strip());
        long next = Long.parseLong(me.bash("echo $$").out().strip());
        assertThat(api.send(
                                "PATCH",
                                "/api/v1/work/" + work.id(),
                                "{\"machines\": \"" + api.nodes().get(0).name() + "\"}")
                        .statusCode())
                .isEqualTo(200);
        String prefix = work.id() + "-POP-" + api.nodes().get(0).name() + "-";
        for (long pid = next; pid < next + PIDS_AHEAD; pid++) {
            Files.createSymbolicLink(Path.of(work.spec().logDirectory(), prefix + pid % most + ".log"), target);
        }
    }

    @Test
    void anAdministratorActsForAUserWhoCannotSeeIntoOthersWork() throws IOException {
        Shell nobody = sandbox.secondUser();
        Shell administrator = me.with("MY_PASSWORD", SECRET);
        String environment = administrator
                .ducc("run --as nobody --memory 64M --log-dir", nobody.folder().toString(), "--shell", "id -un; env")
                .succeeded()
                .out();
        assertThat(environment)
                .startsWith("nobody\n")
                .contains("HOME=/nonexistent\n")
                .doesNotContain(SECRET, "DUCC_STATE");
        administrator.ducc("run --as nobody --env MY_* -- env").refused(2, "none of your variables");
        administrator.ducc("list --as root").refused(1, "not an ordinary user");
        nobody.ducc("list --as nobody").refused(1, "only an administrator");

        WorkView failed =
                me.runJob("--range 1-1 --memory 64M --stream --shell", "printf 'con%s\\n' fidential >&2; exit 3");
        assertThat(failed.status().reason()).contains("confidential");
        assertThat(failed.processes())
                .anyMatch(process -> process.status().reason().contains("confidential"));
        assertThat(nobody.ducc("status --json " + failed.id()).succeeded().out()
                        + nobody.ducc("why " + failed.id()).succeeded().out())
                .doesNotContain("confidential");

        Shell elsewhere = nobody.with("DUCC_URL", api.url())
                .with(
                        "DUCC_TOKEN",
                        nobody.ducc("token create laptop --expires 1h")
                                .succeeded()
                                .out());
        elsewhere.ducc("submissions block").refused(1, "only an administrator");
        nobody.ducc("token revoke laptop").succeeded();
        elsewhere.ducc("list").refused(1, "the token is missing, wrong");
        assertThat(me.ducc("audit --user nobody").succeeded().out())
                .containsPattern("nobody +- +- +laptop +refused +block submissions");
    }
}
