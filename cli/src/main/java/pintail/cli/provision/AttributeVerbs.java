package pintail.cli.provision;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Output;
import pintail.cli.syntax.Pairs;
import pintail.cli.syntax.Syntax;
import pintail.cli.syntax.Verb;
import pintail.client.Failure;
import pintail.client.ProvisionApi;
import pintail.client.TextFiles;
import pintail.protocol.provision.HostAttribute;
import pintail.protocol.provision.Scope;

/** The commands of {@code ducc provision} for attributes. */
final class AttributeVerbs {
    private static final Option<List<Map.Entry<String, String>>> ATTRIBUTE =
            Pairs.single("--attr", "An attribute; K= removes it");
    private static final Option<List<Map.Entry<String, String>>> FROM_FILE =
            Pairs.single("--attr-file", "An attribute whose value is the text of file V");
    private static final Option<Boolean> SECRET =
            Option.flag("--secret", "Only profiles get them: they are never shown, and not for --constraint");
    private static final List<Option<Scope>> SCOPES = List.of(
            scope("os", "For the hosts of an operating system"),
            scope("appliance", "For the hosts of an appliance"),
            scope("host", "For one host"));

    private AttributeVerbs() {}

    private static Option<Scope> scope(String kind, String help) {
        return Option.of("--" + kind, "NAME", help, name -> new Scope(kind + ":" + name));
    }

    static List<Verb> all() {
        return List.of(
                new Verb(
                        "attributes",
                        "List the attributes of every scope",
                        new Syntax(Syntax.Operands.NONE, List.of(Option.JSON), "ducc provision attributes\n"),
                        (arguments, caller) -> show(ProvisionApi.of(caller).attributes(), arguments, caller)),
                new Verb(
                        "set",
                        "Set attributes for all hosts, or for some",
                        new Syntax(Syntax.Operands.NONE, List.of(ATTRIBUTE, FROM_FILE, SECRET, Option.JSON), """
                                ducc provision set --attr accounts=ada:1001,bob:1002
                                ducc provision set --host compute-0-3 --attr ssd=true
                                A host's own attribute wins, then its appliance's, its system's and the global one.
                                """)
                                .with(SCOPES),
                        AttributeVerbs::set));
    }

    private static int set(Arguments arguments, Invoker caller) throws IOException {
        List<Scope> scopes = SCOPES.stream()
                .flatMap(option -> arguments.get(option).stream())
                .toList();
        if (scopes.size() > 1) {
            throw Failure.usage("give one of --os, --appliance and --host");
        }
        SortedMap<String, String> values = requireNonNullElse(Pairs.given(arguments, ATTRIBUTE), new TreeMap<>());
        for (var file : requireNonNullElse(Pairs.given(arguments, FROM_FILE), Map.<String, String>of())
                .entrySet()) {
            String text =
                    TextFiles.read(caller.folder().resolve(file.getValue())).strip();
            if (text.isEmpty()) {
                throw Failure.usage(
                        file.getValue() + " is empty: to remove the attribute, give --attr " + file.getKey() + "=");
            }
            values.put(
                    file.getKey(),
                    String.join("\n", text.lines().map(String::stripTrailing).toList()));
        }
        if (values.isEmpty()) {
            throw Failure.usage("nothing to change: give --attr or --attr-file");
        }
        String scope = scopes.isEmpty() ? null : scopes.get(0).value();
        return show(
                ProvisionApi.of(caller).set(new HostAttribute.Change(scope, values, arguments.has(SECRET))),
                arguments,
                caller);
    }

    private static int show(List<HostAttribute> attributes, Arguments arguments, Invoker caller) {
        return Output.show(attributes, HostText::attributes, arguments, caller);
    }
}
