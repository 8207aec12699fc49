package pintail.provisioner.profiles;

import java.util.Set;
import pintail.provisioner.profiles.xml.Element;

/** What is generated from a profile. The {@code gen} of a package or a script limits it to one. */
public enum OutputFormat {
    KICKSTART,
    CLOUD_INIT;

    static Set<OutputFormat> of(Element element) {
        if (element.attribute("gen").isEmpty()) {
            return Set.of(values());
        }
        return Set.of(element.choice("gen", "kgen", "cloud-init").equals("kgen") ? KICKSTART : CLOUD_INIT);
    }
}
