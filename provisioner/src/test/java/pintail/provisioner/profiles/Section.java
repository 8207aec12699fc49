package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;

/** A section of a kickstart, cut as the installer cuts it: at Python's line ends, whatever the indentation. */
record Section(String comment, String header, String body) {
    static List<Section> allOf(String kickstart) {
        List<Section> sections = new ArrayList<>();
        String comment = "";
        String header = null;
        StringBuilder body = new StringBuilder();
        for (String line : kickstart.split("(?<=[\\v\\x1c-\\x1e])", -1)) {
            if (header == null) {
                header = line.startsWith("%") && !line.startsWith("%include ") ? line.strip() : null;
                comment = header == null ? line.strip() : comment;
            } else if (line.strip().matches("%end(\\s.*)?")) {
                sections.add(new Section(comment, header, body.toString()));
                header = null;
                body.setLength(0);
            } else {
                assertThat(line.strip()).doesNotMatch("%ksappend.*|%(include|pre|post|packages)(\\s.*)?");
                body.append(line);
            }
        }
        assertThat(header).isNull();
        return sections;
    }

    static String packagesOf(String kickstart) {
        return allOf(kickstart).get(0).body();
    }
}
