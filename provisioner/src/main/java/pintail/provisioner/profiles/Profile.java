package pintail.provisioner.profiles;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import pintail.provisioner.profiles.script.KickstartCommand;

/**
 * What the graph and its nodes say about one host.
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
    List<String> installed(Output output) {
        return names(output, false).toList();
    }

    /** Those that a node disables and none enables, sorted. */
    List<String> excluded(Output output) {
        Set<String> installed = Set.copyOf(installed(output));
        return names(output, true).filter(name -> !installed.contains(name)).toList();
    }

    private Stream<String> names(Output output, boolean disabled) {
        return packages.stream()
                .filter(line -> line.disabled() == disabled && line.outputs().contains(output))
                .map(PackageLine::name)
                .distinct()
                .sorted();
    }

    /** Stage by stage. */
    List<Script> scripts(Output output, Script.Stage... stages) {
        return Arrays.stream(stages)
                .flatMap(stage -> scripts.stream()
                        .filter(script ->
                                script.stage() == stage && script.outputs().contains(output)))
                .toList();
    }
}
