package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import pintail.protocol.text.Refusal;

/** A folder of profiles that a test writes. The first line of each text is line 1 of its file. */
record Folder(Path path) {
    Folder file(String name, String text) {
        try {
            Files.createDirectories(path.resolve(name).getParent());
            Files.writeString(path.resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return this;
    }

    Folder node(String name, String content) {
        return file("nodes/" + name + ".xml", "<kickstart>" + content + "</kickstart>");
    }

    Folder emptyNodes(String... names) {
        Arrays.stream(names).forEach(name -> node(name, ""));
        return this;
    }

    Folder graph(String content) {
        return file("graphs/default/site.xml", "<graph>" + content + "</graph>");
    }

    Profile resolve(Map<String, String> attributes) {
        return Profiles.read(List.of(path), false).resolve("root", attributes);
    }

    String kickstart(Map<String, String> attributes) {
        return Kickstart.of(resolve(attributes));
    }

    void assertRefused(Map<String, String> attributes, String place, String cause) {
        assertThatThrownBy(() -> kickstart(attributes))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(path.resolve(place) + ": ")
                .hasMessageContaining(cause);
    }
}
