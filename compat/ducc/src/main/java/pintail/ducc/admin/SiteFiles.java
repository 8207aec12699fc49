package pintail.ducc.admin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.client.Failure;
import pintail.client.TextFiles;
import pintail.launcher.daemons.HeadFolder;
import pintail.protocol.NodeName;
import pintail.protocol.api.ClassesCheck;
import pintail.protocol.state.ConfigLine;
import pintail.protocol.state.NodeFileReader;
import pintail.protocol.state.Setting;
import pintail.protocol.state.StateFolder;

/** The folder of a site's {@code ducc.classes}, {@code ducc.nodes} and their like. */
record SiteFiles(Path folder, HeadFolder head) {
    private static final String NODES = "ducc.nodes";

    /** DUCC's {@code resources} if DUCC_HOME has one, else the folder that the head already uses. */
    static SiteFiles of(Invoker caller) throws IOException {
        HeadFolder head = new HeadFolder(caller);
        Optional<Path> home = caller.variable("DUCC_HOME").map(caller.folder()::resolve);
        if (home.isPresent() && !Files.isDirectory(home.get())) {
            throw Failure.failed("DUCC_HOME is " + home.get() + ", which is not a folder");
        }
        Path remembered = head.path().resolve(head.settings().text(Setting.SITE_FOLDER));
        return new SiteFiles(
                home.map(path -> path.resolve("resources").normalize())
                        .filter(Files::isDirectory)
                        .orElse(remembered),
                head);
    }

    /** There, {@code ducc.properties} is Pintail's own. */
    boolean isStateFolder() {
        return folder.normalize().equals(head.path().normalize());
    }

    SiteProperties properties() throws IOException {
        return isStateFolder() ? new SiteProperties(Map.of()) : SiteProperties.in(folder);
    }

    /** Refuses a bad file. */
    ClassesCheck classes() throws IOException {
        ClassesCheck check = head.checkClasses(folder.resolve(StateFolder.CLASSES));
        if (!check.view().error().isEmpty()) {
            throw Failure.failed(folder + ": " + check.view().error());
        }
        return check;
    }

    /** None if there is no {@code ducc.nodes}. */
    List<NodeName> allHosts() {
        return Files.exists(folder.resolve(NODES)) ? hostsIn(folder.resolve(NODES)) : List.of();
    }

    /** The hosts of {@code -n}, whose files are looked for in the caller's folder and then in this one. */
    List<NodeName> listedHosts(Arguments arguments) {
        return HostNames.distinct(arguments.all(AdminCommand.NODE_LIST).stream()
                .map(name -> Optional.of(head.caller().folder().resolve(name))
                        .filter(Files::exists)
                        .orElse(folder.resolve(name)))
                .flatMap(file -> hostsIn(file).stream())
                .toList());
    }

    private static List<NodeName> hostsIn(Path file) {
        List<NodeName> hosts = new ArrayList<>();
        ConfigLine nowhere = new ConfigLine("", 0, "");
        new NodeFileReader(
                        (name, namedAt) -> {
                            try {
                                return ConfigLine.allOf(name, TextFiles.read(file.resolveSibling(name)));
                            } catch (IOException unreadable) {
                                Failure failure = Failure.of(unreadable);
                                throw namedAt.equals(nowhere) ? failure : namedAt.error(failure.getMessage());
                            }
                        },
                        imported -> true,
                        (host, line) -> hosts.add(
                                HostNames.ofNode(line.text().equalsIgnoreCase("localhost") ? line.text() : host)))
                .read(String.valueOf(file.getFileName()), nowhere, "");
        return HostNames.distinct(hosts);
    }
}
