package pintail.orchestrator.validation;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.JobWorkload;
import pintail.orchestrator.map.Task;
import pintail.protocol.options.OptionGroup;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.uima.UimaJob;
import pintail.protocol.uima.UimaOptions;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.ItemInputMode;
import pintail.resourcemanager.classes.Classes;

/** Checks a UIMA job's options, and gives it the site's defaults. */
final class UimaSpecs {

    private final Settings site;
    private final Options defaults;

    UimaSpecs(Settings site) {
        this.site = site;
        defaults = Options.NONE
                .with(WorkOption.MEMORY, Sizes.parse(site.text(Setting.UIMA_MEMORY), Sizes.GIB))
                .with(WorkOption.PIPELINES, 4)
                .with(WorkOption.ITEM_TIMEOUT, site.text(Setting.UIMA_ITEM_MINUTES) + "m")
                .with(WorkOption.INIT_TIMEOUT, site.text(Setting.UIMA_INIT_MINUTES) + "m");
    }

    private static boolean isUima(Options options) {
        return options.hasAny(OptionGroup.UIMA);
    }

    /** A job under a debugger has one process, which is not preempted and may stand still for any time. */
    Options withDefaults(Options options, Classes classes) {
        if (!isUima(options)) {
            return options;
        }
        Options full = defaults.overriddenBy(options);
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

    /** Null if the job is not a UIMA job. */
    @Nullable
    UimaJob read(Options options) {
        return isUima(options) ? job(options) : null;
    }

    /** The site's arguments come first, so that the user's win. */
    private String textOf(WorkOption option, Options options) {
        String own = options.parsed(option, String::strip).orElse("");
        return switch (option) {
            case JVM -> own.isEmpty() ? site.text(Setting.UIMA_JVM) : own;
            case DRIVER_JVM_ARGS -> site.text(Setting.UIMA_DRIVER_JVM_ARGS) + " " + own;
            case PROCESS_JVM_ARGS -> site.text(Setting.UIMA_PROCESS_JVM_ARGS) + " " + own;
            case DRIVER_EXCEPTION_HANDLER_ARGUMENTS ->
                List.of("", UimaOptions.BUILT_IN_HANDLER).contains(textOf(WorkOption.DRIVER_EXCEPTION_HANDLER, options))
                        ? site.text(Setting.UIMA_HANDLER_ARGS) + " " + own
                        : own;
            default -> own;
        };
    }

    private UimaJob job(Options options) {
        UimaJob job = UimaOptions.read(option -> Optional.of(textOf(option, options)));
        options.forbid(OptionGroup.NOT_UIMA, "cannot go with a UIMA job, whose descriptors say what it reads and runs");
        return job.withDefaultHeap(options.size(WorkOption.MEMORY).orElseThrow());
    }

    /** The default heap follows the memory. */
    Task resized(Task task, Options options) {
        return task.workload() instanceof JobWorkload job && isUima(options)
                ? task.with(new JobWorkload(job.program(), job.spec().with(new ItemInputMode.Uima(job(options)))))
                : task;
    }
}
