package pintail.agent.launch;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Refusal;
import pintail.protocol.ShareId;
import pintail.protocol.job.JobBrief;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.Launch;
import pintail.protocol.work.Role;
import pintail.protocol.work.UserContext;

/**
 * What a share's first process is given, whatever its payload.
 *
 * @param logTag DUCC's word for the kind of process, in its log's name
 * @param brief the whole stdin of a driver or a job process
 */
record Invocation(
        List<String> arguments,
        Map<String, String> environment,
        String logTag,
        boolean attached,
        @Nullable JobBrief brief) {

    static Invocation of(
            ShareId share,
            Launch launch,
            Map<String, String> marks,
            @Nullable Scratch scratch,
            AgentConfig config,
            Jvms jvms) {
        SortedMap<String, String> environment = new TreeMap<>(launch.context().environment());
        environment.putAll(marks);
        if (scratch != null) {
            environment.put("DUCC_SCRATCH", scratch.folder());
            environment.putIfAbsent("TMPDIR", scratch.folder());
        }
        if ((launch.context().workingDirectory() + launch.logParent()).contains("\0")) {
            throw Refusal.invalid("a folder's name has a NUL character, so the program cannot start");
        }
        if (launch.payload() instanceof Launch.JobPart part) {
            JobBrief brief = new JobBrief(
                    share,
                    config.name(),
                    launch.work(),
                    config.broker().with(part.credential()),
                    new UserContext(
                            launch.context().workingDirectory(),
                            environment,
                            launch.context().umask()),
                    part.program(),
                    part.spec());
            String logTag = part.role() == Role.DRIVER ? "JD" : "JP";
            return new Invocation(
                    jvms.jobPart(part.role(), part.spec().pipelines()), Jvms.ENVIRONMENT, logTag, false, brief);
        }
        Launch.UserProgram user = (Launch.UserProgram) launch.payload();
        List<String> arguments = user.program().arguments();
        if (arguments.isEmpty() || arguments.stream().anyMatch(argument -> argument.contains("\0"))) {
            throw Refusal.invalid("the command is empty or has a NUL character, so it cannot start");
        }
        // Left to ProcessBuilder, the refusal would quote the value.
        environment.forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || (name + value).contains("\0")) {
                throw Refusal.invalid("the variable '" + name + "' cannot be part of an environment");
            }
        });
        return new Invocation(arguments, environment, "POP", user.attached(), null);
    }

    /** Leaves out the environment, which holds people's passwords. */
    @Override
    public String toString() {
        return "Invocation" + arguments;
    }
}
