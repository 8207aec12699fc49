package pintail.frameworks.mesos;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.protocol.Json;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.api.Headers;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.PortRanges;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Fetch;
import pintail.protocol.work.Program;

/** Turns a TaskInfo into a program for a share, or says what is wrong with it. */
record TaskReader(FrameworkId framework, UserName user) {
    private static final long MIN_MEMORY = 4 * Sizes.MIB;
    private static final long MAX_COMMAND_BYTES = 64 * Sizes.KIB;
    private static final int MAX_ENTRIES = 1000;
    private static final double MAX_SCALAR = 1e9;

    /** Runs a program under another argv[0], which is the first word after these. */
    private static final List<String> RENAMED = List.of("/bin/bash", "--norc", "-c", "exec -a \"$0\" -- \"$@\"");

    TaskOrder read(JsonCursor task) {
        TaskId id = new TaskId(task.get("task_id").id());
        try {
            return valid(id, new JsonCursor("", task.json()));
        } catch (Refusal refusal) {
            return new TaskOrder.Invalid(
                    id,
                    refusal.code() == Refusal.Code.FORBIDDEN
                            ? TaskStatus.Reason.REASON_TASK_UNAUTHORIZED
                            : TaskStatus.Reason.REASON_TASK_INVALID,
                    refusal.getMessage());
        }
    }

    /** Refuses a field that names anyone but the caller. */
    static void requireSameUser(JsonCursor named, UserName caller) {
        named.optionalName().filter(name -> !name.equals(caller.value())).ifPresent(name -> {
            throw Refusal.forbidden(named.path() + " is " + name + ", but tasks run as the token's user: set it to "
                    + caller + ", or as an administrator send the header " + Headers.ACT_AS);
        });
    }

    private TaskOrder valid(TaskId id, JsonCursor task) {
        forbid(task, "only command tasks run here", "executor", "container");
        forbid(task, "a task is watched only for its end", "health_check", "check");
        forbid(
                task,
                "the cluster's settings say how a task is limited and stopped",
                "kill_policy",
                "max_completion_time",
                "limits");
        String agent = task.get("agent_id").id();
        Resources resources = Resources.NONE;
        BitSet ports = new BitSet();
        for (JsonCursor resource : task.get("resources").list(MAX_ENTRIES)) {
            forbid(
                    resource,
                    "there are no reservations, volumes or revocable resources",
                    "reservation",
                    "reservations",
                    "disk",
                    "revocable",
                    "shared");
            if (!resource.get("role").optionalName().orElse("*").equals("*")) {
                throw resource.get("role").wrong("must be *: there are no reservations");
            }
            String name = resource.get("name").name();
            if (name.equals(Scalars.PORTS)) {
                resource.get("ranges").get("range").list(MAX_ENTRIES).forEach(range -> addPorts(range, ports));
            } else {
                resources = resources.plus(
                        Scalars.read(name, amount(resource.get("scalar").get("value"))));
            }
        }
        if (resources.memory() < MIN_MEMORY || resources.milliCpus() == 0) {
            throw task.get("resources").wrong("must hold cpus, and at least " + Sizes.format(MIN_MEMORY) + " of mem");
        }
        PortRanges ranges = PortRanges.of(ports);
        return new TaskOrder.Valid(
                id,
                task.get("name").optionalName().orElse(id.value()),
                agent,
                resources,
                ranges,
                launch(
                        task.get("command"),
                        Map.of(
                                "MESOS_FRAMEWORK_ID", framework.value(),
                                "MESOS_TASK_ID", id.value(),
                                "MESOS_EXECUTOR_ID", id.value(),
                                "MESOS_AGENT_ID", agent,
                                "DUCC_PORTS", ranges.toString())));
    }

    /** Some clients write an empty list or map for what is absent. */
    private static void forbid(JsonCursor parent, String why, String... names) {
        for (String name : names) {
            JsonCursor field = parent.get(name);
            if (field.present() && !(field.json().isEmpty() && (field.json().isArray() || name.equals("limits")))) {
                throw field.wrong("is not supported: " + why);
            }
        }
    }

    private static double amount(JsonCursor value) {
        if (!(value.number() >= 0 && value.number() <= MAX_SCALAR)) {
            throw value.wrong("must be from 0 to " + (long) MAX_SCALAR);
        }
        return value.number();
    }

    private static void addPorts(JsonCursor range, BitSet ports) {
        double begin = range.get("begin").number();
        double end = range.get("end").number();
        if (begin < 1 || end < begin || end > PortRanges.MAX_PORT || begin % 1 != 0 || end % 1 != 0) {
            throw range.wrong("is not a range of ports");
        }
        ports.set((int) begin, (int) end + 1);
    }

    private FrameworkLaunch launch(JsonCursor command, Map<String, String> own) {
        requireSameUser(command.get("user"), user);
        SortedMap<String, String> environment = new TreeMap<>();
        for (JsonCursor variable : command.get("environment").get("variables").list(MAX_ENTRIES)) {
            forbid(variable, "there is no store of secrets", "secret");
            String name = variable.get("name").name();
            if (name.isEmpty() || name.contains("=")) {
                throw variable.get("name").wrong("cannot name a variable");
            }
            environment.put(name, variable.get("value").text());
        }
        environment.putAll(own);
        // The agent fills it in.
        environment.put("MESOS_SANDBOX", "");
        List<Fetch> fetches = command.get("uris").list(MAX_ENTRIES).stream()
                .map(TaskReader::fetch)
                .toList();
        FrameworkLaunch launch = new FrameworkLaunch(program(command), environment, fetches);
        if (Json.MAPPER.writeValueAsBytes(launch).length > MAX_COMMAND_BYTES) {
            throw command.wrong("is over " + Sizes.format(MAX_COMMAND_BYTES) + ", with its environment and URIs");
        }
        return launch;
    }

    /** As in Mesos, a file that is made executable is not unpacked. */
    private static Fetch fetch(JsonCursor uri) {
        boolean executable = uri.get("executable").flag(false);
        return new Fetch(
                uri.get("value").text(),
                uri.get("output_file").optionalName().orElse(null),
                uri.get("extract").flag(true) && !executable,
                executable);
    }

    private static Program program(JsonCursor command) {
        String value = command.get("value").text();
        if (value.isBlank()) {
            throw command.get("value").wrong("is empty");
        }
        if (command.get("shell").flag(true)) {
            return new Program.Command(List.of("/bin/sh", "-c", value));
        }
        List<String> argv = command.get("arguments").list(MAX_ENTRIES).stream()
                .map(JsonCursor::text)
                .toList();
        List<String> words = new ArrayList<>();
        if (!argv.isEmpty() && !argv.get(0).equals(value)) {
            words.addAll(RENAMED);
            words.add(argv.get(0));
        }
        words.add(value);
        argv.stream().skip(1).forEach(words::add);
        return new Program.Command(words);
    }
}
