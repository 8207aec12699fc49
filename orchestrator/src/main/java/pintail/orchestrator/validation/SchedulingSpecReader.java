package pintail.orchestrator.validation;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.SchedulingSpec;
import pintail.protocol.NodeName;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Constraint;
import pintail.protocol.work.JobSpec;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.SchedulingClass;
import pintail.resourcemanager.view.ProcessNeeds;
import pintail.resourcemanager.view.QueuePosition;

/** Checks the options that say what work asks of the scheduler. */
final class SchedulingSpecReader {
    static final Set<WorkOption> SIZES =
            EnumSet.of(WorkOption.MEMORY, WorkOption.CPUS, WorkOption.GPUS, WorkOption.DISK, WorkOption.RESOURCE);

    /** Those that only a job has. */
    static final Set<WorkOption> OF_JOBS = EnumSet.of(
            WorkOption.PROCESSES,
            WorkOption.MIN_PROCESSES,
            WorkOption.MAX_PROCESS_FAILURES,
            WorkOption.MAX_INIT_FAILURES,
            WorkOption.INIT_TIMEOUT);

    private static final long MIN_MEMORY = 4 * Sizes.MIB;
    private static final int MAX_PROCESSES = 1_000_000;
    private static final int MAX_CONSTRAINTS = 100;
    private static final int INITIALIZATION_FAILURES = 99;

    private final long defaultMemory;

    SchedulingSpecReader(Settings settings) {
        this.defaultMemory = settings.size(Setting.DEFAULT_MEMORY);
    }

    /** {@code overhead} is the memory of Pintail's own process in each share. */
    SchedulingSpec read(Options options, @Nullable JobSpec job, long overhead, Classes classes) {
        String name = options.text(WorkOption.CLASS).orElseGet(() -> defaultClass(options, job != null, classes));
        boolean wholeNode = classes.find(name)
                .filter(found -> found.kind() == SchedulingClass.Kind.RESERVE)
                .isPresent();
        if (!wholeNode) {
            options.forbid(
                    EnumSet.of(WorkOption.WHOLE_NODE),
                    "needs a RESERVE class, which " + Texts.oneLine(name) + " is not");
        }
        return new SchedulingSpec(
                new ProcessNeeds(resources(options, overhead, wholeNode), constraints(options)),
                new QueuePosition(
                        name,
                        options.parsed(WorkOption.POOL, PoolPath::new).orElse(PoolPath.DEFAULT),
                        options.count(WorkOption.PRIORITY, -1_000_000, 1_000_000)
                                .orElse(0)),
                job == null ? SchedulingSpec.Processes.ONE : processes(options),
                options.duration(WorkOption.TIME_LIMIT).orElse(null),
                new SchedulingSpec.Tolerance(
                        options.count(WorkOption.MAX_PROCESS_FAILURES, 1, MAX_PROCESSES)
                                .orElse(null),
                        options.count(WorkOption.MAX_INIT_FAILURES, 1, MAX_PROCESSES)
                                .orElse(INITIALIZATION_FAILURES),
                        options.duration(WorkOption.INIT_TIMEOUT).orElse(null)),
                options.duration(WorkOption.CANCEL_UNWATCHED).orElse(null));
    }

    SchedulingSpec ofFramework(Options options, Classes classes) {
        String name = options.text(WorkOption.CLASS).orElseGet(() -> defaultClass(options, true, classes));
        return read(options.with(WorkOption.CLASS, name), null, 0, classes)
                .with(new ProcessNeeds(Resources.NONE, List.of()));
    }

    private static String defaultClass(Options options, boolean elastic, Classes classes) {
        SchedulingClass.Kind kind = elastic
                ? SchedulingClass.Kind.FAIR_SHARE
                : options.flag(WorkOption.WHOLE_NODE) ? SchedulingClass.Kind.RESERVE : SchedulingClass.Kind.FIXED_SHARE;
        String name = classes.defaults().get(kind);
        if (name == null) {
            throw Refusal.invalid("the cluster has no default " + kind + " class: name a class");
        }
        return name;
    }

    /** For a whole node these are only the least that it must have. */
    private Resources resources(Options options, long overhead, boolean wholeNode) {
        long memory = options.size(WorkOption.MEMORY).orElse(wholeNode ? MIN_MEMORY : defaultMemory);
        if (memory < MIN_MEMORY) {
            throw Refusal.invalid("memory: " + Sizes.format(memory) + " is under the least that a process needs, "
                    + Sizes.format(MIN_MEMORY));
        }
        Quota counted = options.quota(WorkOption.RESOURCE);
        for (String builtIn : List.of(Resources.MEMORY, Resources.CPUS, Resources.GPUS, Resources.DISK)) {
            if (counted.bounds().containsKey(builtIn)) {
                throw Refusal.invalid("resource: " + builtIn + " has an option of its own");
            }
        }
        return new Resources(counted.bounds())
                .with(Resources.MEMORY, memory + overhead)
                .with(
                        Resources.CPUS,
                        options.parsed(WorkOption.CPUS, Cpus::parse).orElse(wholeNode ? 0 : Cpus.ONE))
                .with(Resources.GPUS, options.count(WorkOption.GPUS, 0, 1024).orElse(0))
                .with(Resources.DISK, options.size(WorkOption.DISK).orElse(0L));
    }

    private static List<Constraint> constraints(Options options) {
        List<Constraint> constraints = new ArrayList<>(options.each(
                WorkOption.CONSTRAINT, text -> text.isBlank() ? List.of() : List.of(Constraint.parse(text))));
        if (constraints.size() > MAX_CONSTRAINTS) {
            throw Refusal.invalid("constraint: there are over " + MAX_CONSTRAINTS);
        }
        List<NodeName> machines = options.each(
                WorkOption.MACHINES,
                text -> Texts.listed(text).stream().map(NodeName::new).toList());
        if (!machines.isEmpty()) {
            constraints.add(new Constraint(
                    Constraint.HOSTNAME,
                    "=",
                    machines.stream().map(NodeName::value).collect(joining("|"))));
        }
        return constraints;
    }

    private static SchedulingSpec.Processes processes(Options options) {
        int least = options.count(WorkOption.MIN_PROCESSES, 1, 10_000).orElse(1);
        int most = options.parsed(
                        WorkOption.PROCESSES,
                        text -> text.strip().equalsIgnoreCase("unlimited")
                                ? SchedulingSpec.Processes.UNLIMITED
                                : Counts.parse(text, 1, MAX_PROCESSES))
                .orElse(SchedulingSpec.Processes.UNLIMITED);
        if (least > most) {
            throw Refusal.invalid("min_processes (" + least + ") is over processes (" + most + ")");
        }
        return new SchedulingSpec.Processes(least, most);
    }
}
