package pintail.cli.cluster;

import java.util.List;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.api.DrainOrder;

/** The options of the commands that drain a node. */
public final class DrainOptions {
    private static final Option<String> REASON = Option.text("--reason", "TEXT", "Why, for those who look at the node");
    private static final Option<String> DEADLINE =
            Option.duration("--deadline", "Stop whatever is left after this long; 0s stops it now");
    private static final Option<Boolean> EVICT =
            Option.flag("--evict", "Stop preemptable processes now; their items run again at no cost");

    public static final List<Option<?>> ALL = List.of(REASON, DEADLINE, EVICT);

    private DrainOptions() {}

    public static DrainOrder order(Arguments arguments) {
        return new DrainOrder(
                arguments.get(REASON).orElse(null), arguments.get(DEADLINE).orElse(null), arguments.has(EVICT));
    }
}
