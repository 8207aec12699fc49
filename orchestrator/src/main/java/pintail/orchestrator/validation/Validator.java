package pintail.orchestrator.validation;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Task;
import pintail.orchestrator.map.Terms;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkSpec;
import pintail.orchestrator.supervisor.CgroupSupervisor;
import pintail.protocol.PoolPath;
import pintail.protocol.Refusal;
import pintail.protocol.Resources;
import pintail.protocol.api.WorkOption;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.ItemCounts;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Program;
import pintail.protocol.work.UserContext;
import pintail.protocol.work.WorkFolder;
import pintail.protocol.work.WorkKind;
import pintail.transport.local.Account;

/** Turns the options of a submission, a retry or a change into a specification, or refuses them. */
public final class Validator {

    private static final long LEAST_MEMORY = 4 * Sizes.MIB;
    private static final int LONGEST_DESCRIPTION = 1000;
    private static final int MOST_PROCESSES = 1_000_000;
    private static final Set<WorkOption> CHANGEABLE = EnumSet.of(
            WorkOption.PROCESSES,
            WorkOption.MIN_PROCESSES,
            WorkOption.CLASS,
            WorkOption.POOL,
            WorkOption.PRIORITY,
            WorkOption.TIME_LIMIT,
            WorkOption.DESCRIPTION);

    private final long defaultMemory;

    public Validator(Settings settings) {
        this.defaultMemory = settings.size(Setting.DEFAULT_MEMORY);
    }

    public WorkSpec submission(Options options, Account account) {
        return spec(options, account, null);
    }

    /** The earlier job's options with {@code changes} on top. Its items stay as they were. */
    public WorkSpec retry(Work earlier, Options changes, Account account) {
        JobSpec job = earlier.spec().task().job();
        if (job == null || !earlier.completed()) {
            throw Refusal.conflict(earlier.title()
                    + (job == null ? " has no items to retry" : " is not completed yet: wait for it or cancel it"));
        }
        ItemCounts counts = earlier.status().progress().counts();
        if (counts.total() != null && counts.total() > 0 && counts.done() == counts.total()) {
            throw Refusal.conflict(earlier.title() + " has nothing to retry: every item is done");
        }
        changes.forbid(JobSpecs.SOURCES, "cannot change in a retry, which keeps the job's items");
        changes.forbid(EnumSet.of(WorkOption.KIND, WorkOption.HEADER), "cannot change in a retry");
        Options options = Options.of(earlier.spec().options())
                .with(WorkOption.INHERITED_ENV, earlier.spec().task().context().environment())
                .with(WorkOption.LOG_DIR, earlier.spec().task().logParent())
                .without(EnumSet.of(WorkOption.ENV, WorkOption.SUBMITTER_PID));
        if (changes.has(WorkOption.COMMAND) || changes.has(WorkOption.SHELL)) {
            options = options.without(EnumSet.of(WorkOption.COMMAND, WorkOption.SHELL));
        }
        // A job that never started has no folder, and stands for the one that it was a retry of.
        boolean started = earlier.status().progress().reportVersion() > 0;
        return spec(
                options.overriddenBy(changes),
                account,
                earlier.folder().filter(folder -> started).orElse(job.retryOf()));
    }

    public WorkSpec change(Work work, Options changes) {
        String changeable = CHANGEABLE.stream().map(WorkOption::key).collect(joining(", "));
        if (changes.present().isEmpty()) {
            throw Refusal.invalid("nothing to change: give one of " + changeable);
        }
        changes.forbid(
                EnumSet.complementOf(EnumSet.copyOf(CHANGEABLE)),
                "cannot change after submission; these can: " + changeable);
        if (!work.active()) {
            throw Refusal.conflict(work.title() + " has ended");
        }
        WorkSpec spec = work.spec();
        Options options = Options.of(spec.options()).overriddenBy(changes);
        if (!work.isJob()) {
            JobSpecs.forbidAll(options);
        }
        Terms terms = terms(options, spec.terms().each(), work.isJob());
        return new WorkSpec(spec.task(), terms, description(options), spec.submitterPid(), options.toJson());
    }

    private WorkSpec spec(Options options, Account account, @Nullable WorkFolder retryOf) {
        JobSpec job = null;
        if (kind(options) == WorkKind.JOB) {
            options.forbid(EnumSet.of(WorkOption.ATTACHED), "is for reservations, not jobs");
            job = JobSpecs.read(options, retryOf);
        } else {
            JobSpecs.forbidAll(options);
        }
        UserContext context = UserContexts.read(options, account);
        Task task = new Task(
                program(options),
                job,
                options.flag(WorkOption.ATTACHED),
                context,
                UserContexts.logParent(options, context, account));
        return new WorkSpec(
                task,
                terms(options, resources(options, job), job != null),
                description(options),
                options.count(WorkOption.SUBMITTER_PID, 1, Integer.MAX_VALUE)
                        .map(Integer::longValue)
                        .orElse(null),
                options.without(EnumSet.of(WorkOption.INHERITED_ENV, WorkOption.DRY_RUN))
                        .toJson());
    }

    private static WorkKind kind(Options options) {
        return options.parsed(
                        WorkOption.KIND,
                        text -> Arrays.stream(WorkKind.values())
                                .filter(kind -> kind.toString().equals(text))
                                .findFirst()
                                .orElseThrow(() -> Refusal.invalid("'" + text + "' is neither job nor reservation")))
                .orElse(WorkKind.JOB);
    }

    private static Program program(Options options) {
        List<String> command = options.list(WorkOption.COMMAND).orElse(List.of());
        Optional<String> shell = options.text(WorkOption.SHELL);
        if (command.isEmpty() == shell.isEmpty()) {
            throw Refusal.invalid(
                    shell.isEmpty()
                            ? "there is nothing to run: give a command or shell text"
                            : "give a command or shell text, not both");
        }
        if (shell.isEmpty() && command.get(0).isEmpty()) {
            throw Refusal.invalid("the command's program has no name");
        }
        return shell.<Program>map(Program.Shell::new).orElseGet(() -> new Program.Command(command));
    }

    private Resources resources(Options options, @Nullable JobSpec job) {
        long memory = options.size(WorkOption.MEMORY).orElse(defaultMemory);
        if (memory < LEAST_MEMORY) {
            throw Refusal.invalid("memory: " + Sizes.format(memory) + " is under the least that a process needs, "
                    + Sizes.format(LEAST_MEMORY));
        }
        long overhead = job == null ? 0 : CgroupSupervisor.jobProcessOverhead(job.pipelines());
        return Resources.of(
                        memory + overhead,
                        options.parsed(WorkOption.CPUS, Cpus::parse).orElse(Cpus.ONE))
                .with(Resources.GPUS, options.count(WorkOption.GPUS, 0, 1024).orElse(0));
    }

    private static Terms terms(Options options, Resources each, boolean job) {
        var standing = new Terms.Standing(
                options.text(WorkOption.CLASS).orElse(job ? "normal" : "fixed"),
                options.parsed(WorkOption.POOL, PoolPath::new).orElse(PoolPath.DEFAULT),
                options.count(WorkOption.PRIORITY, -1_000_000, 1_000_000).orElse(0));
        return new Terms(
                each,
                standing,
                job ? processes(options) : Terms.Processes.ONE,
                options.duration(WorkOption.TIME_LIMIT).orElse(null));
    }

    private static Terms.Processes processes(Options options) {
        int least = options.count(WorkOption.MIN_PROCESSES, 1, 10_000).orElse(1);
        int most = options.parsed(
                        WorkOption.PROCESSES,
                        text -> text.strip().equalsIgnoreCase("unlimited")
                                ? Terms.Processes.UNLIMITED
                                : Counts.parse(text, 1, MOST_PROCESSES))
                .orElse(Terms.Processes.UNLIMITED);
        if (least > most) {
            throw Refusal.invalid("min_processes (" + least + ") is over processes (" + most + ")");
        }
        return new Terms.Processes(least, most);
    }

    private static String description(Options options) {
        String description =
                options.parsed(WorkOption.DESCRIPTION, text -> text).orElse("");
        if (description.length() > LONGEST_DESCRIPTION) {
            throw Refusal.invalid("description: it is over " + LONGEST_DESCRIPTION + " characters");
        }
        return description;
    }
}
