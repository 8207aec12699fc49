package pintail.orchestrator.validation;

import java.util.EnumSet;
import java.util.Set;
import pintail.orchestrator.map.Task;
import pintail.protocol.Json;
import pintail.protocol.api.WorkOption;
import pintail.protocol.uima.UimaJob;
import pintail.protocol.uima.UimaOptions;
import pintail.protocol.work.Delivery;
import pintail.resourcemanager.classes.Classes;

/** Checks a UIMA job's options, and gives it DUCC's defaults for those that every job has. */
final class UimaSpecs {
    private static final Options DEFAULTS = Options.of(Json.MAPPER.createObjectNode())
            .with(WorkOption.MEMORY, "4G")
            .with(WorkOption.PIPELINES, 4)
            .with(WorkOption.ITEM_TIMEOUT, "24h")
            .with(WorkOption.INIT_TIMEOUT, "2h");

    private static final Set<WorkOption> FOR_PROGRAMS = EnumSet.range(WorkOption.COMMAND, WorkOption.READY);

    private UimaSpecs() {}

    static boolean isUima(Options options) {
        return UimaOptions.ALL.stream().anyMatch(options::has);
    }

    /** A job under a debugger has one process, which is not preempted and may stand still for any time. */
    static Options withDefaults(Options options, Classes classes) {
        if (!isUima(options)) {
            return options;
        }
        Options full = DEFAULTS.overriddenBy(options);
        if (options.parsed(WorkOption.PROCESS_DEBUG, String::isBlank).orElse(true)) {
            return full;
        }
        return full.with(WorkOption.PROCESSES, 1)
                .with(WorkOption.MAX_PROCESS_FAILURES, 1)
                .with(WorkOption.INIT_TIMEOUT, "none")
                .with(
                        WorkOption.CLASS,
                        classes.forDebugging(options.text(WorkOption.CLASS).orElse(null)));
    }

    static UimaJob read(Options options) {
        UimaJob job = UimaOptions.read(option -> options.parsed(option, text -> text));
        options.forbid(FOR_PROGRAMS, "cannot go with a UIMA job, whose descriptors say what it reads and runs");
        return job.withDefaultHeap(options.size(WorkOption.MEMORY).orElseThrow());
    }

    /** The default heap follows the memory. */
    static Task resized(Task task, Options options) {
        return task.job() == null || !isUima(options)
                ? task
                : task.with(task.job().with(new Delivery.Uima(read(options))));
    }
}
