package pintail.system.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/** A copy of the installation and a state folder that every user can reach. Closing it runs {@code ducc down}. */
public final class Sandbox implements AutoCloseable {
    private final Path root;
    private final Shell shell;

    public Sandbox() throws IOException {
        root = Files.createTempDirectory("pintail test ");
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
        shell = shellAt("me", List.of());
        shell.with("FROM", System.getProperty("pintail.home"))
                .bash("cp -a \"$FROM\" ../pintail && chmod -R a+rX ../pintail")
                .succeeded();
    }

    private Shell shellAt(String home, List<String> prefix) throws IOException {
        Path folder = Files.createDirectories(root.resolve(home));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        Map<String, String> environment = Map.of(
                "HOME", folder.toString(),
                "PATH", root.resolve("pintail/bin") + ":/usr/local/bin:/usr/bin:/bin:" + System.getenv("PATH"),
                "LANG", "C.UTF-8",
                "JAVA_HOME", System.getProperty("java.home"),
                "DUCC_STATE", state().toString());
        return new Shell(root.resolve("pintail"), folder, environment, prefix);
    }

    public Path state() {
        return root.resolve("state");
    }

    public Shell shell() {
        return shell;
    }

    /** The shell of the user {@code nobody}. */
    public Shell secondUser() throws IOException {
        Needs.root();
        return shellAt("nobody", List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups", "--"));
    }

    public Sandbox up(String options) {
        shell.ducc("up --port 0 " + options).succeeded();
        return this;
    }

    public Api api() {
        return Api.of(shell);
    }

    /** Each live process that was started from this sandbox or works in it. */
    public List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses().filter(this::isOurs).toList();
    }

    private boolean isOurs(ProcessHandle process) {
        try {
            Path proc = Path.of("/proc", Long.toString(process.pid()));
            return new String(Files.readAllBytes(proc.resolve("cmdline")), UTF_8).contains(root.toString())
                    || Files.readSymbolicLink(proc.resolve("cwd")).startsWith(root);
        } catch (IOException goneOrForeign) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        Outcome down = shell.ducc("down");
        List<ProcessHandle> left = processes();
        left.forEach(ProcessHandle::destroyForcibly);
        FileSystemUtils.deleteRecursively(root);
        down.succeeded();
        assertThat(left).as("processes left after ducc down").isEmpty();
    }
}
