package pintail.provisioner.profiles;

import java.util.ArrayList;
import java.util.List;
import pintail.provisioner.profiles.script.KickstartCommand;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.SourceLocation;
import pintail.provisioner.profiles.xml.Text;

/** The second pass: sorts what the expanded nodes hold into commands, packages and scripts. */
final class ProfileBuilder {
    private final List<KickstartCommand> commands = new ArrayList<>();
    private final List<PackageLine> packages = new ArrayList<>();
    private final List<Script> scripts = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    void add(String node, Element kickstart) {
        for (Element element : childrenOf(kickstart)) {
            switch (element.name()) {
                case "package" -> PackageLine.of(element).ifPresent(packages::add);
                case "main" -> childrenOf(element).forEach(this::addCommand);
                case "pre", "post", "onerror", "boot" -> scripts.add(Script.of(node, element));
                // An included file may be a whole node.
                case "kickstart" -> add(node, element);
                default -> warn(element.location(), "<" + element.name() + "> means nothing here, and is left out");
            }
        }
    }

    private List<Element> childrenOf(Element parent) {
        if (parent.content().stream()
                .anyMatch(part -> part instanceof Text text && !text.toString().isBlank())) {
            warn(parent.location(), "text directly in <" + parent.name() + "> is left out");
        }
        return parent.children();
    }

    private void addCommand(Element element) {
        if (Rhel9.isError(element.name())) {
            warn(element.location(), element.name() + " is an error in RHEL 9, and is left out");
            return;
        }
        KickstartCommand command = KickstartCommand.of(element);
        if (command.name().equals("generated")) {
            commands.add(command.asInclude());
            return;
        }
        Rhel9.warningAbout(command).ifPresent(warning -> warn(element.location(), warning));
        commands.add(command);
    }

    private void warn(SourceLocation location, String warning) {
        warnings.add(location.say(warning));
    }

    Profile build(List<String> nodes) {
        return new Profile(
                List.copyOf(nodes),
                List.copyOf(commands),
                List.copyOf(packages),
                List.copyOf(scripts),
                List.copyOf(warnings));
    }
}
