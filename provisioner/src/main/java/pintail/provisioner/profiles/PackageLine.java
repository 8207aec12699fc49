package pintail.provisioner.profiles;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import pintail.protocol.text.Texts;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.Text;

/** A package, or with {@code @} a group, that a node asks for or leaves out. */
public record PackageLine(String name, boolean disabled, Set<OutputFormat> formats) {
    private static final Pattern NAME = Pattern.compile("@[\\w^][\\w .,+&:/()-]*|[\\w*/][\\w.+*?:/()~^-]*");

    static Optional<PackageLine> of(Element element) {
        Text text = element.text();
        String written = text.toString().strip();
        if (written.isEmpty()) {
            return Optional.empty();
        }
        boolean group = element.attribute("type").map(Text::toString).orElse("").equals("meta");
        boolean excluded = written.startsWith("-") && text.values().isEmpty();
        String name = (group ? "@" : "") + written.substring(excluded ? 1 : 0);
        if (!NAME.matcher(name).matches()) {
            throw element.location().fault("'" + Texts.start(name, 80) + "' is not the name of one package or group");
        }
        return Optional.of(
                new PackageLine(name, excluded || element.attribute("disable").isPresent(), OutputFormat.of(element)));
    }
}
