package pintail.agent.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import pintail.agent.enforce.IsolationHandle;
import pintail.agent.enforce.SupervisorCgroup;
import pintail.protocol.ShareId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.files.LogPage;
import pintail.protocol.job.JobStartupConfig;
import pintail.protocol.node.AgentConfig;
import pintail.protocol.node.Launch;
import pintail.protocol.work.ProcessLimit;
import pintail.protocol.work.UserContext;
import pintail.protocol.work.WorkFolder;
import pintail.transport.local.DurableFiles;

/**
 * Starts a share's first process, through a chain of programs:
 *
 * <ol>
 *   <li>{@code supervise.sh}, with the agent's rights, stays as the parent. Its child joins the share's cgroup.
 *   <li>{@code setpriv} changes to the user, if the agent is root.
 *   <li>{@code enter.sh}, whose text comes in a variable, checks the folders and opens the log.
 *   <li>{@code env} sets the environment and becomes the program.
 * </ol>
 *
 * <p>Until the last step each variable travels as {@code PINTAIL_<n>=NAME=value}, so that one such as
 * {@code LD_PRELOAD} cannot affect the scripts. Pintail's own JVMs get the user's environment on stdin instead.
 */
public final class ShareLauncher {
    private final AgentConfig config;
    private final Privileges privileges;
    private final JvmCommands jvms;
    private final SupervisorCgroup supervisorCgroup;
    private final NodeAddress address;
    private final Path supervise;
    private final Path scratchParent;
    private final Path pipeFolder =
            Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    private final String enter = script("enter.sh");
    private final String enterSandbox = script("sandbox.sh") + enter;

    public ShareLauncher(Path agentFolder, AgentConfig config, Privileges privileges, JvmCommands jvms)
            throws IOException, InterruptedException {
        this.config = config;
        this.privileges = privileges;
        this.jvms = jvms;
        address = NodeAddress.of(config);
        scratchParent = ScratchFolder.parent(config);
        supervisorCgroup = SupervisorCgroup.prepare(config);
        supervise = agentFolder.resolve("supervise.sh");
        // Replaced and not rewritten, since the supervisors of running shares still read the old one.
        DurableFiles.replace(supervise, script("supervise.sh").getBytes(UTF_8));
        List<String> everyTool = List.of("setpriv", "--no-new-privs", "env", "--default-signal", "-S", "true");
        if (Privileges.detached(everyTool).start().waitFor() != 0) {
            throw new IOException("this node needs setpriv from util-linux, and env from GNU coreutils 8.31 or later");
        }
    }

    /** Names the share's scratch folder, if it is to have one. */
    public @Nullable ScratchFolder scratchFor(ShareId share, Launch launch) throws IOException {
        return launch.limits().diskBytes() > 0
                ? ScratchFolder.of(scratchParent, share, privileges.dropTo(launch.user()))
                : null;
    }

    /** Starts a share's supervisor, which starts nothing until it is released. */
    public ShareSupervisor prepare(
            ShareId share, Launch launch, IsolationHandle isolation, LaunchFiles files, @Nullable ScratchFolder scratch)
            throws IOException {
        Invocation invocation =
                Invocation.of(share, launch, nodeVariables(isolation, launch), address.get(), scratch, config, jvms);
        List<String> command = new ArrayList<>(
                List.of("/bin/sh", supervise.toString(), files.prefix().toString()));
        isolation.joinFiles().forEach(entrance -> command.add(entrance.toString()));
        command.add("--");
        List<String> asUser = privileges.dropTo(launch.user());
        command.addAll(asUser);
        command.addAll(List.of("/bin/sh", "-c", "eval \"$PINTAIL_ENTER\"", "enter.sh"));
        command.addAll(invocation.arguments());

        ProcessBuilder builder = Privileges.detached(command);
        variables(share, launch, invocation, isolation, scratch)
                .forEach((name, value) -> builder.environment().put("PINTAIL_" + name, value));
        long logBytes = launch.context().unlogged() ? 0 : launch.limits().logBytes();
        ShareLog log = logBytes == 0
                ? null
                : new ShareLog(logName(share, invocation), invocation.attached(), logBytes, asUser);
        try {
            return new ShareSupervisor(builder.start(), invocation, files, supervisorCgroup, log);
        } catch (IOException refused) {
            // The outer message names setsid, which is not the user's concern.
            String why = requireNonNullElse(refused.getCause(), refused).getMessage();
            throw new IOException(
                    "program " + invocation.arguments().get(0) + " cannot be started (" + why + ")", refused);
        }
    }

    /** The node's own variables, which replace the user's. */
    private static Map<String, String> nodeVariables(IsolationHandle isolation, Launch launch) {
        Map<String, String> variables = new HashMap<>(isolation.marks());
        if (!launch.context()
                .environment()
                .getOrDefault("CUDA_VISIBLE_DEVICES", "")
                .isEmpty()) {
            // The indexes are nvidia-smi's. By default CUDA counts the fastest first,
            // and users could choose either order.
            variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
        return variables;
    }

    private Map<String, String> variables(
            ShareId share,
            Launch launch,
            Invocation invocation,
            IsolationHandle isolation,
            @Nullable ScratchFolder scratch) {
        Path workingFolder = Path.of("/").resolve(launch.context().workingDirectory());
        boolean ownJvm = invocation.startupConfig() != null;
        Map<String, String> variables = new HashMap<>();
        variables.put("ENTER", enter);
        variables.putAll(LaunchFolders.variables(launch));
        variables.put("USER", launch.user().value());
        variables.put("UMASK", Integer.toOctalString(launch.context().umask() & 0777));
        variables.put("CWD", workingFolder.toString());
        // The C library searches these two when there is no PATH.
        variables.put("PATH", invocation.environment().getOrDefault("PATH", "/bin:/usr/bin"));
        variables.put("JAR", ownJvm ? jvms.jar().toString() : "");
        variables.put("SCRATCH", scratch == null ? "" : scratch.folder());
        variables.put("WORK", launch.work().toString());
        variables.put("WORK_ID", share.work().toString());
        variables.put("SHARE_ID", share.toString());
        variables.put("ALONE", launch.payload() instanceof Launch.UserProgram ? "true" : "");
        variables.put("MARKER", WorkFolder.MARKER);
        variables.put("LOG_PARENT", workingFolder.resolve(launch.logParent()).toString());
        variables.put("LOG_NAME", logName(share, invocation));
        variables.put("STDERR_SUFFIX", invocation.attached() ? LogPage.STDERR_SUFFIX : ".log");

        // A job's processes read their commands' output themselves, while a service's program inherits its sidecar's.
        boolean relayed = !(launch.payload() instanceof Launch.JobPart)
                && !launch.context().unlogged();
        variables.put(
                "PIPE",
                relayed ? pipeFolder.resolve("ducc-pipe-" + UUID.randomUUID()).toString() : "");
        variables.put("UNLOGGED", launch.context().unlogged() ? "true" : "");
        variables.put(
                "LIMITS",
                ProcessLimit.allIn(launch.context().environment()).stream()
                        .map(limit -> limit.resource().toLowerCase(Locale.ROOT) + "=" + limit.value())
                        .collect(joining(" ")));
        List<String> references = new ArrayList<>();
        invocation.environment().forEach((name, value) -> {
            variables.put(Integer.toString(references.size()), name + "=" + value);
            references.add("${PINTAIL_" + references.size() + "}");
        });
        references.add(UserContext.LOG_PREFIX_VARIABLE + "=${PINTAIL_LOG_PREFIX}");
        if (ownJvm) {
            references.add(JobStartupConfig.FOLDER_VARIABLE + "=${PINTAIL_FOLDER}");
            isolation.oomControl().ifPresent(file -> {
                variables.put("OOM_CONTROL", file.toString());
                references.add(Enforcement.OOM_CONTROL_VARIABLE + "=${PINTAIL_OOM_CONTROL}");
            });
        }
        if (launch.payload() instanceof Launch.FrameworkProgram framework) {
            variables.put("ENTER", enterSandbox);
            variables.putAll(Sandbox.variables(share, framework, invocation.environment()));
            Sandbox.pathVariables(invocation.environment())
                    .forEach(name -> references.add(name + "=${PINTAIL_SANDBOX}"));
        }
        variables.put("ENTRIES", String.join(" ", references));
        return variables;
    }

    private String logName(ShareId share, Invocation invocation) {
        return share.work() + "-" + invocation.logTag() + "-" + config.name();
    }

    private static String script(String name) {
        try (InputStream text = requireNonNull(ShareLauncher.class.getResourceAsStream(name))) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException damagedJar) {
            throw new UncheckedIOException(damagedJar);
        }
    }

    /** Where others reach this node, once that is known. */
    public Optional<String> address() {
        return address.known();
    }
}
