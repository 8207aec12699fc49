package pintail.agent.launch;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.ShareId;
import pintail.protocol.job.JobStartupConfig;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.Launch;
import pintail.protocol.service.InstanceStartupConfig;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Program;
import pintail.protocol.work.Role;
import pintail.protocol.work.UserContext;

/**
 * The command line, environment and stdin of a share's first process, whatever its kind of work.
 *
 * @param logTag DUCC's word for the kind of process, in its log's name
 * @param startupConfig the whole stdin of one of Pintail's own JVMs
 */
record Invocation(
        List<String> arguments,
        Map<String, String> environment,
        String logTag,
        boolean attached,
        @Nullable Record startupConfig) {

    static Invocation of(
            ShareId share,
            Launch launch,
            Map<String, String> marks,
            String address,
            @Nullable ScratchFolder scratch,
            AgentConfig config,
            JvmCommands jvms) {
        SortedMap<String, String> environment = new TreeMap<>(launch.context().environment());
        // Work that an item submits is no part of that item's run.
        environment.remove(UserContext.RUN_MARK_VARIABLE);
        environment.putAll(marks);
        environment.put(HostPort.HOST_VARIABLE, address);
        if (scratch != null) {
            environment.put("DUCC_SCRATCH", scratch.folder());
            environment.putIfAbsent("TMPDIR", scratch.folder());
        }
        if ((launch.context().workingDirectory() + launch.logParent()).contains("\0")) {
            throw Refusal.invalid("a folder's name has a NUL character, so the program cannot start");
        }
        UserContext context = launch.context().with(environment);
        if (launch.payload() instanceof Launch.Instance instance) {
            Program program = instance.spec().program();
            if (program != null) {
                requireStartable(program.arguments());
            }
            requireStartable(environment);
            var startupConfig = new InstanceStartupConfig(
                    share, config.broker().with(instance.credential()), context, instance.spec());
            return new Invocation(jvms.sidecar(), JvmCommands.ENVIRONMENT, "POP", false, startupConfig);
        }
        if (launch.payload() instanceof Launch.JobPart part) {
            JobStartupConfig startupConfig = new JobStartupConfig(
                    share,
                    config.name(),
                    launch.work(),
                    config.broker().with(part.credential()),
                    context,
                    part.program(),
                    part.spec(),
                    part.accepted(),
                    launch.stopTimeout());
            String logTag =
                    part.role() == Role.DRIVER ? "JD" : part.spec().uima().isPresent() ? "UIMA" : "JP";
            return new Invocation(
                    jvms.jobPart(part.role(), part.spec().pipelines()),
                    JvmCommands.ENVIRONMENT,
                    logTag,
                    false,
                    startupConfig);
        }
        Launch.UserProgram user = launch.payload() instanceof Launch.FrameworkProgram framework
                ? new Launch.UserProgram(framework.program(), false)
                : (Launch.UserProgram) launch.payload();
        List<String> arguments = user.program().arguments();
        requireStartable(arguments);
        requireStartable(environment);
        return new Invocation(arguments, environment, "POP", user.attached(), null);
    }

    private static void requireStartable(List<String> arguments) {
        if (arguments.isEmpty() || arguments.stream().anyMatch(argument -> argument.contains("\0"))) {
            throw Refusal.invalid("the command is empty or has a NUL character, so it cannot start");
        }
    }

    /** Left to ProcessBuilder, the refusal would quote the value. */
    private static void requireStartable(Map<String, String> environment) {
        environment.forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || (name + value).contains("\0")) {
                throw Refusal.invalid("the variable '" + name + "' cannot be part of an environment");
            }
        });
    }

    /** Leaves out the environment, which holds people's passwords. */
    @Override
    public String toString() {
        return "Invocation" + arguments;
    }
}
