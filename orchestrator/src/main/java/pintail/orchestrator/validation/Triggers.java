package pintail.orchestrator.validation;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import pintail.orchestrator.map.Cron;
import pintail.orchestrator.map.Trigger;
import pintail.protocol.WorkId;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.service.ServiceName;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Checks the options that say when work may start. */
final class Triggers {

    private static final int MAX_PREREQUISITES = 1000;

    private Triggers() {}

    /** The word {@code none} lets a retry drop the earlier job's prerequisites. */
    private static List<String> ids(String text) {
        return text.strip().equals("none") ? List.of() : Texts.commaSeparated(text);
    }

    static Trigger read(Options options, Function<String, WorkId> named) {
        List<ServiceName> needs = options.each(WorkOption.NEEDS, ServiceName::listed).stream()
                .distinct()
                .toList();
        if (needs.size() > WorkOption.NEEDS.max()) {
            throw Refusal.invalid("work can need at most " + WorkOption.NEEDS.max() + " services");
        }
        if (options.has(WorkOption.CRON)) {
            options.forbid(Set.of(WorkOption.AFTER, WorkOption.AFTER_ANY, WorkOption.ATTACHED), "cannot go with cron");
            options.forbid(WorkOption.LINES_TEMPORARY, "(items from stdin) cannot go with cron: put them in a file");
            ZoneId zone = options.parsed(WorkOption.TIME_ZONE, Cron::zoneNamed).orElse(ZoneOffset.UTC);
            return new Trigger(
                    List.of(),
                    options.parsed(WorkOption.CRON, text -> Cron.checked(text, zone))
                            .orElseThrow(),
                    needs);
        }
        options.forbid(WorkOption.TIME_ZONE, "needs cron");
        List<String> succeeding = options.each(WorkOption.AFTER, Triggers::ids);
        List<String> ending = options.each(WorkOption.AFTER_ANY, Triggers::ids);
        if (succeeding.size() + ending.size() > MAX_PREREQUISITES) {
            throw Refusal.invalid("work can wait for at most " + MAX_PREREQUISITES + " others");
        }
        SortedMap<WorkId, Trigger.Prerequisite> after = new TreeMap<>();
        ending.stream().map(named).forEach(work -> after.put(work, new Trigger.Prerequisite(work, false)));
        succeeding.stream().map(named).forEach(work -> after.put(work, new Trigger.Prerequisite(work, true)));
        return new Trigger(List.copyOf(after.values()), null, needs);
    }
}
