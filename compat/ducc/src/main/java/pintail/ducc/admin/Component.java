package pintail.ducc.admin;

import java.util.List;
import java.util.stream.Stream;
import pintail.cli.syntax.Option;
import pintail.protocol.NodeName;
import pintail.protocol.text.Refusal;

/** The value of {@code -c} in {@code start_ducc} and {@code stop_ducc}: one of DUCC's daemons, and its host. */
record Component(String name, NodeName host) {
    private static final List<String> AGENT = List.of("agent", "ag");
    private static final List<String> HEAD = List.of("head", "or", "orchestrator");
    private static final List<String> IN_THE_HEAD = List.of("rm", "pm", "sm", "ws", "broker", "br", "db", "database");

    static final Option<Component> OPTION = Option.of(
                    "--component",
                    "NAME[@HOST]",
                    "agent, or head; DUCC's other daemons are parts of the head",
                    Component::parse)
            .alias("-c")
            .repeated();

    private static Component parse(String text) {
        String[] parts = text.split("@", 2);
        if (Stream.of(AGENT, HEAD, IN_THE_HEAD).noneMatch(names -> names.contains(parts[0]))) {
            throw Refusal.invalid("'" + parts[0] + "' is not one of agent, head, or, rm, pm, sm, ws, broker and db");
        }
        Component component =
                new Component(parts[0], parts.length == 1 ? HostNames.here() : HostNames.ofNode(parts[1]));
        if (!component.isAgent() && !HostNames.isHere(component.host.value())) {
            throw Refusal.invalid(
                    parts[0] + " is in the head, which is started and stopped on its own machine: run this on "
                            + component.host);
        }
        return component;
    }

    boolean isAgent() {
        return AGENT.contains(name);
    }

    boolean isPartOfHead() {
        return IN_THE_HEAD.contains(name);
    }

    String explanation() {
        return name + " is a part of the head, which is one process with the scheduler, web server, broker and store";
    }
}
