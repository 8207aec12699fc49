package pintail.provisioner.profiles;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import pintail.protocol.text.Texts;
import pintail.provisioner.profiles.xml.ProfileFiles;
import pintail.provisioner.profiles.xml.SourceLocation;

/** A site's attributes, one {@code name=value} a line. A value is the rest of its line, with no quoting. */
final class SiteFile {
    private SiteFile() {}

    static Map<String, String> read(Path file) {
        Map<String, String> attributes = new HashMap<>();
        List<String> lines = ProfileFiles.read(file).lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            int equals = line.indexOf('=');
            String name = line.substring(0, Math.max(0, equals)).strip();
            String value = line.substring(equals + 1).strip();
            if (!name.matches(Texts.NAME)) {
                throw new SourceLocation(file, i + 1).fault("expected name=value");
            } else if (value.matches("\"[^\"]*\"|'[^']*'")) {
                throw new SourceLocation(file, i + 1)
                        .fault("the quotes would be part of the value of " + name + ": leave them out");
            } else if (attributes.put(name, value) != null) {
                throw new SourceLocation(file, i + 1).fault(name + " is set twice");
            }
        }
        return attributes;
    }
}
