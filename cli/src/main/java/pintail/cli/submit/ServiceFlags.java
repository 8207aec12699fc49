package pintail.cli.submit;

import static pintail.cli.submit.WorkFlag.flag;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.DidYouMean;
import pintail.cli.syntax.Option;
import pintail.client.Failure;
import pintail.protocol.options.WorkOption;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.StartMode;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import tools.jackson.databind.node.ObjectNode;

/** The options of a service: its own, and those that it shares with work. */
public final class ServiceFlags {
    private static final List<WorkFlag> OWN = List.of(
            own(WorkOption.INSTANCES, OptionType.POSITIVE, "N", "Instances to keep; 1 by default"),
            own(WorkOption.MIN_INSTANCES, OptionType.POSITIVE, "N", "Fewest instances that a check may ask for"),
            own(WorkOption.MAX_INSTANCES, OptionType.POSITIVE, "N", "Most instances that a check may ask for"),
            own(WorkOption.AUTOSTART, OptionType.FLAG, "", "Keep it running, whether or not work needs it"),
            own(WorkOption.MODE, OptionType.MODE, "MODE", "autostart, manual, or the default: on-demand"),
            own(WorkOption.LINGER, OptionType.DURATION, "DURATION", "On demand, how long it stays after its last use"),
            own(
                    WorkOption.CHECK_URL,
                    OptionType.TEXT,
                    "URL",
                    "Check health with a GET, like http://{host}:{port}/health"),
            own(WorkOption.CHECK_COMMAND, OptionType.TEXT, "TEXT", "Check health with shell text that must exit 0"),
            own(WorkOption.CHECK_TCP, OptionType.FLAG, "", "Check that its port takes connections"),
            own(WorkOption.PING_CLASS, OptionType.TEXT, "CLASS", "Check health with a DUCC pinger"),
            own(WorkOption.PING_ARGUMENTS, OptionType.TEXT, "TEXT", "What the pinger's init gets"),
            own(WorkOption.PING_CLASSPATH, OptionType.TEXT, "PATH", "Where the pinger's classes are"),
            own(WorkOption.PING_JVM_ARGS, OptionType.TEXT, "TEXT", "Arguments of the pinger's JVM"),
            own(WorkOption.PING_LOG, OptionType.TEXT, "true|false", "Whether the pinger's output is logged"),
            own(WorkOption.JVM, OptionType.TEXT, "JAVA", "The java that runs the pinger"),
            own(WorkOption.CHECK_INTERVAL, OptionType.DURATION, "DURATION", "Pause between checks"),
            own(WorkOption.CHECK_TIMEOUT, OptionType.DURATION, "DURATION", "Longest time for one check"),
            own(WorkOption.CHECK_FAILURES, OptionType.POSITIVE, "N", "Replace an instance when N checks in a row fail"),
            own(
                    WorkOption.ADDRESS,
                    OptionType.ADDRESS,
                    "HOST:PORT",
                    "Where a service with no CMD runs; it is only checked"),
            own(
                    WorkOption.INIT_TIMEOUT,
                    OptionType.DURATION,
                    "DURATION",
                    "Longest time until an instance passes a check"),
            own(
                    WorkOption.MAX_INIT_FAILURES,
                    OptionType.POSITIVE,
                    "N",
                    "Disable it when N in a row never turn healthy"),
            own(
                    WorkOption.MAX_FAILURES,
                    OptionType.POSITIVE,
                    "N",
                    "Disable it when N instances fail within the window"),
            own(WorkOption.FAILURE_WINDOW, OptionType.DURATION, "DURATION", "How long a failure counts"),
            own(
                    WorkOption.STOP_FIRST,
                    OptionType.FLAG,
                    "",
                    "Stop an instance before its successor starts; the default"),
            own(
                    WorkOption.START_FIRST,
                    OptionType.FLAG,
                    "",
                    "Start a successor first: for a service that writes no data"),
            own(
                    WorkOption.ADMINISTRATORS,
                    OptionType.TEXT,
                    "USER,...",
                    "Who else may manage it, and so run code as you"));
    private static final List<WorkFlag> ALL = Stream.concat(
                    OWN.stream(), WorkFlags.flags(WorkFlag.Use.SERVICE).stream())
            .toList();
    public static final List<WorkOption> CHECKS =
            List.of(WorkOption.CHECK_URL, WorkOption.CHECK_COMMAND, WorkOption.CHECK_TCP, WorkOption.PING_CLASS);
    private static final String ANY_CHECK = "check";

    public static final Option<List<WorkOption>> UNSET = Option.of(
                    "--unset", "OPTION,...", "Put these back to their defaults, as in check,needs", ServiceFlags::named)
            .repeated();

    private ServiceFlags() {}

    private static WorkFlag own(WorkOption key, OptionType type, String label, String help) {
        return flag(key, type, label, Set.of(WorkFlag.Use.SERVICE), help);
    }

    public static List<Option<String>> options() {
        return ALL.stream().map(WorkFlag::option).toList();
    }

    public static List<Option<String>> options(Set<WorkOption> keys) {
        return ALL.stream()
                .filter(flag -> keys.contains(flag.key()))
                .map(WorkFlag::option)
                .toList();
    }

    /** The options that were given, and no others. */
    public static WorkRequest request(Arguments arguments, Invoker caller) {
        return new WorkRequest(caller).addAll(ALL, arguments);
    }

    /** The body that registers a service. */
    public static ObjectNode registration(ServiceName name, List<String> command, Arguments arguments, Invoker caller) {
        WorkRequest request = request(arguments, caller);
        if (command.isEmpty()
                && !request.has(WorkOption.SHELL)
                && CHECKS.stream().noneMatch(request::has)) {
            throw Failure.usage(
                    "the program is missing: give it after --, or give a check for a service that runs elsewhere");
        }
        return request.runFromHere(command, false)
                .with(WorkOption.NAME, name.value())
                .withSubmitter()
                .json();
    }

    public static boolean autostarts(ObjectNode registration) {
        return registration.has(WorkOption.AUTOSTART.key())
                || registration
                        .path(WorkOption.MODE.key())
                        .stringValueOpt()
                        .map(StartMode::parse)
                        .equals(Optional.of(StartMode.AUTOSTART));
    }

    /** The body that changes one. The program is not looked for, since the service's folder and PATH are not the caller's. */
    public static ObjectNode changes(List<String> command, Arguments arguments, Invoker caller) {
        WorkRequest request = request(arguments, caller).withCommand(command);
        Set<WorkOption> unset = new LinkedHashSet<>();
        arguments.all(UNSET).forEach(unset::addAll);
        for (WorkOption key : unset) {
            if (request.has(key)) {
                throw Failure.usage("--" + word(key) + " is both given and unset");
            }
            request.json().putNull(key.key());
        }
        if (request.json().isEmpty()) {
            throw Failure.usage("nothing to change: `ducc service modify --help` lists the options");
        }
        return request.json();
    }

    private static List<WorkOption> named(String text) {
        Map<String, List<WorkOption>> known = new LinkedHashMap<>(Map.of(ANY_CHECK, CHECKS));
        ALL.forEach(flag -> known.put(word(flag.key()), List.of(flag.key())));
        List<WorkOption> keys = new ArrayList<>();
        for (String written : Texts.commaSeparated(text)) {
            List<WorkOption> meant = known.get(written.replace('_', '-'));
            if (meant == null) {
                throw Refusal.invalid("unknown option '" + written + "': "
                        + DidYouMean.hint(written, known.keySet(), "`ducc service modify --help` lists them"));
            }
            keys.addAll(meant);
        }
        return keys;
    }

    private static String word(WorkOption key) {
        return key.key().replace('_', '-');
    }
}
