package pintail.provisioner.profiles;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import pintail.provisioner.profiles.script.KickstartCommand;

/**
 * One host's resolved profile: its kickstart commands, packages and scripts.
 *
 * @param nodes in the order of the traversal
 * @param warnings each with its file and line
 */
public record Profile(
        List<String> nodes,
        List<KickstartCommand> commands,
        List<PackageLine> packages,
        List<Script> scripts,
        List<String> warnings) {
    /** Sorted. */
    List<String> installed(OutputFormat format) {
        return names(format, false).toList();
    }

    /** Those that a node disables and none enables, sorted. */
    List<String> excluded(OutputFormat format) {
        Set<String> installed = Set.copyOf(installed(format));
        return names(format, true).filter(name -> !installed.contains(name)).toList();
    }

    private Stream<String> names(OutputFormat format, boolean disabled) {
        return packages.stream()
                .filter(line -> line.disabled() == disabled && line.formats().contains(format))
                .map(PackageLine::name)
                .distinct()
                .sorted();
    }

    /** Stage by stage. */
    List<Script> scripts(OutputFormat format, Script.Stage... stages) {
        return Arrays.stream(stages)
                .flatMap(stage -> scripts.stream()
                        .filter(script ->
                                script.stage() == stage && script.formats().contains(format)))
                .toList();
    }
}
