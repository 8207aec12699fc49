package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static pintail.provisioner.distribution.Fixtures.ducc;
import static pintail.provisioner.distribution.Fixtures.offered;
import static pintail.provisioner.distribution.Fixtures.rpm;
import static pintail.provisioner.distribution.Fixtures.write;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirrorTest {
    private static final String LIBRARY = "Packages/libc++-1^a-1.noarch.rpm";

    @TempDir
    Path folder;

    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final Map<String, String> substitutes = new ConcurrentHashMap<>();
    private HttpServer server;
    private String url;
    private Path vendor;
    private Path campus;
    private Path copy;

    @BeforeEach
    void serveACampus() throws Exception {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/distribution/", this::serve);
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort() + "/distribution";
        vendor = folder.resolve("vendor");
        campus = folder.resolve("campus");
        copy = folder.resolve("copy");
        rpm(vendor, "shell", "1", 1);
        rpm(vendor, "libc++", "1^a", 1);
        write(vendor.resolve("images/pxeboot/vmlinuz"), "kernel");
        write(vendor.resolve("images/lisez-moi 100% é"), "");
        ducc("dist", campus, "--vendor", vendor).succeeded();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath().substring("/distribution/".length());
            asked.add(path);
            if (!Files.isRegularFile(campus.resolve(path))) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(
                            substitutes.containsKey(path)
                                    ? substitutes.get(path).getBytes(UTF_8)
                                    : Files.readAllBytes(campus.resolve(path)));
        }
    }

    @Test
    void aSecondSiteInheritsAndOverridesOnePackage() throws Exception {
        Path site = folder.resolve("site");
        rpm(site, "shell", "1.dept", 2);
        ducc("mirror", url, copy).succeeded();
        for (Object parent : List.of(copy, url, url + "/")) {
            asked.clear();
            Path department = folder.resolve("department");
            assertThat(ducc("dist", department, "--parent", parent, "--site", site)
                            .succeeded()
                            .out())
                    .contains("replaces shell-1-1.noarch (parent " + parent + ")");
            assertThat(offered(department)).containsExactlyInAnyOrder("libc++-1^a-1.noarch", "shell-1.dept-1.noarch");
            assertThat(department.resolve("images/pxeboot/vmlinuz")).hasContent("kernel");
        }
        assertThat(asked).containsExactly(Manifest.NAME);
        assertThat(offered(campus)).contains("shell-1-1.noarch");
    }

    @Test
    void fetchesOnlyWhatChangedOrRotted() throws Exception {
        ducc("mirror", url, copy).succeeded();
        rpm(vendor, "shell", "2", 2);
        ducc("dist", campus, "--vendor", vendor).succeeded();
        write(copy.resolve("images/pxeboot/vmlinuz"), "kernal");
        asked.clear();

        ducc("mirror", url, copy).succeeded();

        assertThat(asked)
                .filteredOn(path -> !path.startsWith("repodata/"))
                .containsExactlyInAnyOrder(Manifest.NAME, "Packages/shell-2-1.noarch.rpm", "images/pxeboot/vmlinuz");
        assertThat(TreeFiles.namesIn(copy.toRealPath())).isEqualTo(TreeFiles.namesIn(campus.toRealPath()));
        for (String name : TreeFiles.namesIn(campus.toRealPath())) {
            assertThat(copy.resolve(name)).hasSameBinaryContentAs(campus.resolve(name));
        }
    }

    @Test
    void aBadFileLeavesTheCopyAsItWasAndTheNextRunResumes() throws Exception {
        ducc("mirror", url, copy).succeeded();
        rpm(vendor, "shell", "2", 2);
        write(vendor.resolve("images/install.img"), "stage two");
        ducc("dist", campus, "--vendor", vendor).succeeded();
        asked.clear();
        for (String wrong : List.of("stage 2!!", "stage", "stage two and more")) {
            substitutes.put("images/install.img", wrong);
            ducc("mirror", url, copy).refused("install.img does not match its checksum");
            assertThat(offered(copy)).contains("shell-1-1.noarch");
        }
        substitutes.clear();
        ducc("mirror", url, copy).succeeded();
        assertThat(offered(copy)).contains("shell-2-1.noarch");
        assertThat(asked).containsOnlyOnce("Packages/shell-2-1.noarch.rpm").doesNotContain(LIBRARY);
    }

    @Test
    void refusesAManifestThatIsNotOneOrLeavesTheTree() throws Exception {
        String sound = Files.readString(campus.resolve(Manifest.NAME));
        for (String path :
                List.of("../escaped", folder + "/escaped", "a/../../../escaped", "a//b", "a/./b", "", "a\\u0000")) {
            substitutes.put(Manifest.NAME, sound.replace(LIBRARY, path));
            ducc("mirror", url, copy).refused("not a plain path inside the tree");
        }
        for (String text :
                List.of("", "null", "{}", "<html>", sound.substring(0, 100), sound.replace("\"path\"", "\"name\""))) {
            substitutes.put(Manifest.NAME, text);
            ducc("mirror", url, copy).refused("is not the manifest");
        }
        assertThat(asked).containsOnly(Manifest.NAME);
        assertThat(copy).doesNotExist();
    }

    @Test
    void namesAWrongUrlOrFolder() {
        ducc("mirror", url + "/Packages", copy).refused("Packages/distribution.json answered with status 404");
        ducc("mirror", campus.toUri(), copy).refused("is not a distribution's URL");
        ducc("mirror", url, vendor).refused("is not a distribution");
    }
}
