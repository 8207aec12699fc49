package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.w3c.dom.Element;
import pintail.protocol.text.Refusal;

/** The metadata that dnf reads: made by createrepo_c, with the groups and modules of all layers. */
final class Repodata {
    static final String INDEX = "repodata/repomd.xml";
    private static final String CREATEREPO = "createrepo_c";
    private static final Pattern COUNT = Pattern.compile("packages=\"(\\d+)\"");
    private static final Pattern YAML_MARKER = Pattern.compile("^(---|\\.\\.\\.)[ \\t]*$", Pattern.MULTILINE);

    private Repodata() {}

    static void requireTools() throws IOException {
        ExternalTool.run(List.of(CREATEREPO, "--version"));
    }

    static void create(Path tree, int packages, List<Layer> layers) throws IOException {
        CompsMerger groups = new CompsMerger();
        Set<String> modules = new LinkedHashSet<>();
        for (Path index :
                layers.stream().flatMap(layer -> layer.indexes().stream()).toList()) {
            Map<String, Path> parts = parts(index);
            Path comps = parts.getOrDefault("group", parts.get("group_gz"));
            if (comps != null) {
                groups.add(Xml.parse(content(comps), comps));
            }
            Path streams = parts.get("modules");
            if (streams != null) {
                YAML_MARKER
                        .splitAsStream(new String(content(streams), UTF_8))
                        .map(String::strip)
                        .filter(document -> !document.isEmpty())
                        .forEach(modules::add);
            }
        }

        List<String> command =
                new ArrayList<>(List.of(CREATEREPO, "--quiet", "--no-database", "--general-compress-type=gz"));
        Path comps = tree.resolve("comps.xml");
        if (!groups.isEmpty()) {
            Files.write(comps, groups.xml());
            command.add("--groupfile=" + comps);
        }
        command.add(tree.toString());
        ExternalTool.run(command);
        Files.deleteIfExists(comps);
        requireAllIndexed(tree, packages);
        if (!modules.isEmpty()) {
            addModules(tree, modules);
        }
    }

    private static void addModules(Path tree, Set<String> documents) throws IOException {
        Path yaml = tree.resolve("modules.yaml");
        Files.writeString(
                yaml,
                documents.stream()
                        .map(document -> "---\n" + document + "\n...\n")
                        .collect(Collectors.joining()));
        ExternalTool.run(List.of(
                "modifyrepo_c",
                "--mdtype=modules",
                "--compress-type=gz",
                yaml.toString(),
                tree.resolve("repodata").toString()));
        Files.delete(yaml);
    }

    /** Before its version 1, createrepo_c passes over a package that it cannot read, and succeeds. */
    private static void requireAllIndexed(Path tree, int packages) throws IOException {
        try (InputStream primary = new GZIPInputStream(
                Files.newInputStream(requireNonNull(parts(tree.resolve(INDEX)).get("primary"))))) {
            Matcher count = COUNT.matcher(new String(primary.readNBytes(1024), UTF_8));
            if (!count.find() || Integer.parseInt(count.group(1)) != packages) {
                throw Refusal.conflict(CREATEREPO + " could not read all " + packages
                        + " packages: `rpm -K` on the layers' files shows which");
            }
        }
    }

    /** The files that an index names, by their type. */
    static Map<String, Path> parts(Path index) throws IOException {
        Map<String, Path> parts = new HashMap<>();
        for (Element data : Xml.children(Xml.parse(Files.readAllBytes(index), index), "data")) {
            for (Element location : Xml.children(data, "location")) {
                String href = location.getAttribute("href");
                // Only the name counts, so that a parent's index cannot point at other files of this machine.
                parts.put(data.getAttribute("type"), index.resolveSibling(href.substring(href.lastIndexOf('/') + 1)));
            }
        }
        return parts;
    }

    static byte[] content(Path file) throws IOException {
        String path = file.toRealPath().toString();
        String name = file.toString();
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "gz" -> ExternalTool.run(List.of("gzip", "-dc", path));
            case "xz" -> ExternalTool.run(List.of("xz", "-dc", path));
            case "bz2" -> ExternalTool.run(List.of("bzip2", "-dc", path));
            case "zst" -> ExternalTool.run(List.of("zstd", "-dc", path));
            default -> Files.readAllBytes(file);
        };
    }
}
