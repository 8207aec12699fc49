package pintail.cli.submit;

import static pintail.cli.submit.WorkFlag.flag;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import pintail.cli.shell.Invoker;
import pintail.cli.submit.WorkFlag.Use;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.client.Failure;
import pintail.protocol.options.WorkOption;

/** Every work option. One entry gives it parsing, help, a specification key and a place in the request. */
public final class WorkFlags {
    private static final Set<Use> ALWAYS = EnumSet.allOf(Use.class);
    private static final Set<Use> ANY_WORK = EnumSet.complementOf(EnumSet.of(Use.SERVICE));
    private static final Set<Use> ANYTHING_NEW = EnumSet.complementOf(EnumSet.of(Use.MODIFY));
    private static final Set<Use> NEW_WORK = EnumSet.of(Use.RUN, Use.SUBMIT, Use.RESERVE, Use.RETRY);
    private static final Set<Use> ANY_PROGRAM = EnumSet.of(Use.RUN, Use.SUBMIT, Use.RETRY, Use.SERVICE);
    private static final Set<Use> NEW_PROGRAM = EnumSet.of(Use.RUN, Use.SUBMIT, Use.SERVICE);
    private static final Set<Use> RESERVATION = EnumSet.of(Use.RUN, Use.RESERVE);
    private static final Set<Use> FIRST_RUN = EnumSet.of(Use.RUN, Use.SUBMIT);
    private static final Set<Use> ANY_JOB = EnumSet.of(Use.SUBMIT, Use.RETRY, Use.MODIFY);
    private static final Set<Use> NEW_JOB = EnumSet.of(Use.SUBMIT, Use.RETRY);
    private static final Set<Use> SUBMIT = EnumSet.of(Use.SUBMIT);

    private static final List<WorkFlag> GENERAL = List.of(
            flag(
                    WorkOption.RANGE,
                    OptionType.RANGE,
                    "A-B",
                    SUBMIT,
                    "Source: the numbers from A to B; 001-100 keeps its zeros"),
            flag(WorkOption.LINES, OptionType.TEXT, "FILE", SUBMIT, "Source: a file's lines; - for stdin"),
            flag(WorkOption.GLOB, OptionType.TEXT, "PATTERN", SUBMIT, "Source: the matching paths, sorted"),
            flag(WorkOption.GENERATOR, OptionType.TEXT, "TEXT", SUBMIT, "Source: the lines that shell text prints"),
            flag(WorkOption.HEADER, OptionType.FLAG, "", SUBMIT, "The source's first line names the columns"),
            flag(WorkOption.KEEP_BLANKS, OptionType.FLAG, "", SUBMIT, "Keep the trailing blanks and quotes of --lines"),
            flag(WorkOption.COLSEP, OptionType.TEXT, "SEP", SUBMIT, "Split items into columns {1}, {2}..."),
            flag(WorkOption.NO_REPLACE, OptionType.FLAG, "", SUBMIT, "Neither replace {} nor append the item"),
            flag(WorkOption.SHELL, OptionType.TEXT, "TEXT", NEW_PROGRAM, "Run a bash pipeline in place of CMD"),
            flag(WorkOption.OUTPUT, OptionType.TEXT, "PATH", SUBMIT, "Save each item's stdout, as in out/{/}"),
            flag(WorkOption.STREAM, OptionType.FLAG, "", SUBMIT, "Start CMD once; it reads items as JSON lines"),
            flag(WorkOption.BATCH, OptionType.POSITIVE, "N", NEW_JOB, "Give a stream worker N items a line"),
            flag(WorkOption.READY, OptionType.FLAG, "", SUBMIT, "Hold items until the worker says it is ready"),
            flag(WorkOption.MEMORY, OptionType.SIZE, "SIZE", ALWAYS, "Memory for each process, like 512M"),
            flag(WorkOption.CPUS, OptionType.CPUS, "N", ALWAYS, "CPUs reserved for each process, like 0.5"),
            flag(WorkOption.GPUS, OptionType.COUNT, "N", ALWAYS, "GPUs for each process"),
            flag(WorkOption.DISK, OptionType.SIZE, "SIZE", ALWAYS, "Scratch disk for each process"),
            flag(WorkOption.RESOURCE, OptionType.RESOURCES, "R=N,...", ALWAYS, "The site's resources for each process"),
            flag(WorkOption.WHOLE_NODE, OptionType.FLAG, "", RESERVATION, "Take all of one node"),
            flag(WorkOption.CONSTRAINT, OptionType.CONSTRAINTS, "TEST", ALWAYS, "Only nodes where, say, rack=a|b"),
            flag(WorkOption.MACHINES, OptionType.TEXT, "NODE,...", ALWAYS, "Only these nodes"),
            flag(WorkOption.PROCESSES, OptionType.POSITIVE_OR_UNLIMITED, "N", ANY_JOB, "Most processes at once"),
            flag(WorkOption.MIN_PROCESSES, OptionType.POSITIVE, "N", ANY_JOB, "Fewest processes to run with"),
            flag(WorkOption.PIPELINES, OptionType.POSITIVE, "N", NEW_JOB, "Items at once in each process"),
            flag(WorkOption.CLASS, OptionType.TEXT, "NAME", ALWAYS, "Scheduling class"),
            flag(WorkOption.POOL, OptionType.TEXT, "PATH", ALWAYS, "Quota pool"),
            flag(WorkOption.PRIORITY, OptionType.INTEGER, "N", ALWAYS, "Rank among your own work"),
            flag(WorkOption.AFTER, OptionType.IDS, "ID,...", NEW_WORK, "Start once all of these have succeeded"),
            flag(WorkOption.AFTER_ANY, OptionType.IDS, "ID,...", NEW_WORK, "Start once these have ended, in any way"),
            flag(
                    WorkOption.NEEDS,
                    OptionType.SERVICES,
                    "SERVICE,...",
                    ANYTHING_NEW,
                    "Start once these services are available"),
            flag(WorkOption.CRON, OptionType.TEXT, "EXPR", FIRST_RUN, "Run at these times, like '0 30 2 * * ?'"),
            flag(WorkOption.TIME_ZONE, OptionType.TEXT, "ZONE", FIRST_RUN, "The zone of --cron, if it is not yours"),
            flag(WorkOption.ITEM_TIMEOUT, OptionType.DURATION, "DURATION", NEW_JOB, "Longest time for one item"),
            flag(
                    WorkOption.TIME_LIMIT,
                    OptionType.DURATION,
                    "DURATION",
                    ANY_WORK,
                    "Longest time for the work, like 2h"),
            flag(WorkOption.RETRIES, OptionType.COUNT, "N", NEW_JOB, "Further tries for an item that fails"),
            flag(
                    WorkOption.MAX_ERRORS,
                    OptionType.ERROR_LIMIT,
                    "LIMIT",
                    NEW_JOB,
                    "Failures to bear: N, N% or unlimited"),
            flag(
                    WorkOption.MAX_PROCESS_FAILURES,
                    OptionType.POSITIVE,
                    "N",
                    ANY_JOB,
                    "End the job when N processes have died"),
            flag(
                    WorkOption.MAX_INIT_FAILURES,
                    OptionType.POSITIVE,
                    "N",
                    ANY_JOB,
                    "Stop growing when N have failed to start"),
            flag(
                    WorkOption.INIT_TIMEOUT,
                    OptionType.DURATION,
                    "DURATION",
                    ANY_JOB,
                    "Longest time for a process to get ready"),
            flag(WorkOption.ENV, OptionType.VARIABLES, "K=V", ANY_PROGRAM, "Set a variable; K alone copies yours"),
            flag(WorkOption.DESCRIPTION, OptionType.TEXT, "TEXT", ALWAYS, "A label for lists"),
            // Comes before the other folders, which are relative to it.
            flag(
                    WorkOption.WORKING_DIRECTORY,
                    OptionType.FOLDER,
                    "DIR",
                    NEW_PROGRAM,
                    "Start in DIR, not in this folder"),
            flag(WorkOption.LOG_DIR, OptionType.FOLDER, "DIR", ANY_PROGRAM, "Keep logs beneath DIR, not ~/ducc/logs"),
            flag(
                    WorkOption.SUPPRESS_CONSOLE_LOG,
                    OptionType.FLAG,
                    "",
                    SUBMIT,
                    "Keep no log of what the processes print"),
            flag(WorkOption.DRY_RUN, OptionType.FLAG, "", NEW_WORK, "Say what would happen, and create nothing"));

    private static final List<WorkFlag> ALL =
            Stream.concat(GENERAL.stream(), UimaFlags.ALL.stream()).toList();

    private WorkFlags() {}

    static List<WorkFlag> flags(Use use) {
        return ALL.stream().filter(flag -> flag.uses().contains(use)).toList();
    }

    static List<Option<String>> options(Use use) {
        return flags(use).stream().map(WorkFlag::option).toList();
    }

    public static List<Option<String>> options(Set<WorkOption> keys) {
        return ALL.stream()
                .filter(flag -> keys.contains(flag.key()))
                .map(WorkFlag::option)
                .toList();
    }

    public static Option<String> option(WorkOption key) {
        return options(Set.of(key)).get(0);
    }

    /** The options that were given, and no others: the head has the defaults. */
    public static WorkRequest request(Arguments arguments, Invoker caller) {
        WorkRequest request = new WorkRequest(caller).addAll(ALL, arguments);
        if (request.has(WorkOption.CRON) && arguments.has(SubmitOutput.WAIT)) {
            throw Failure.usage("--cron makes a schedule, which never ends: leave out --wait");
        }
        return request;
    }
}
