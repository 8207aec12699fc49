package pintail.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Caller;
import pintail.cli.shell.Deadline;
import pintail.cli.shell.Failure;

/** Starts daemons with this command's own java, but with none of its terminal, pipes or environment. */
final class Launcher {
    private static final List<String> JVM_FLAGS =
            List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError");
    private static final List<String> RESET_SIGNALS = List.of("env", "--default-signal");
    private static final Duration SWEEP_WAIT = Duration.ofSeconds(90);

    /** A daemon on its way up, and where its output starts in its log. */
    record Launch(Daemon daemon, Process process, long logStart) {
        void failIfEnded() {
            if (!process.isAlive()) {
                throw Failure.failed(daemon.title() + " could not start: " + lastWords());
            }
        }

        String lastWords() {
            try (InputStream log = Files.newInputStream(daemon.log())) {
                log.skipNBytes(logStart);
                return new String(log.readAllBytes(), UTF_8)
                        .lines()
                        .filter(line -> !line.isBlank())
                        .reduce((earlier, later) -> later)
                        .orElse(process.isAlive() ? "it said nothing" : "it exited with " + process.exitValue());
            } catch (IOException problem) {
                throw new UncheckedIOException(problem);
            }
        }
    }

    private final Caller caller;
    private final Path lib;
    private @Nullable Boolean canResetSignals;

    Launcher(Caller caller) {
        this.caller = caller;
        this.lib = caller.installation().resolve("lib");
    }

    static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    Path jar(String module) {
        return lib.resolve("pintail." + module + ".jar");
    }

    Launch head(Daemon head) throws IOException {
        return start(
                head,
                "head",
                "-Xms32m",
                "-Xmx1g",
                "pintail.head.HeadMain",
                head.folder().toString());
    }

    Launch agent(LocalAgent agent) throws IOException {
        return agentMain(agent, List.of());
    }

    /** Ends the shares of agents that have stopped, and removes their cgroups. Tries all before it reports a failure. */
    void sweep(List<LocalAgent> agents) throws IOException {
        List<Launch> sweeps = new ArrayList<>();
        for (LocalAgent agent : agents) {
            sweeps.add(agentMain(agent, List.of("--sweep")));
        }
        Deadline.after(SWEEP_WAIT)
                .await(() -> sweeps.stream().noneMatch(sweep -> sweep.process().isAlive()));
        Daemon.end(sweeps.stream().map(sweep -> sweep.process().toHandle()).toList());
        for (Launch sweep : sweeps) {
            if (sweep.process().isAlive() || sweep.process().exitValue() != 0) {
                throw Failure.failed("cannot clear up after " + sweep.daemon().title() + ": " + sweep.lastWords());
            }
        }
    }

    private Launch agentMain(LocalAgent agent, List<String> options) throws IOException {
        List<String> words = new ArrayList<>(List.of("-Xms8m", "-Xmx96m", "-Dpintail.lib=" + lib));
        words.addAll(List.of("pintail.agent.AgentMain", agent.daemon().folder().toString()));
        words.addAll(options);
        return start(agent.daemon(), "agent", words.toArray(String[]::new));
    }

    private Launch start(Daemon daemon, String module, String... javaArguments) throws IOException {
        if (!Files.exists(jar(module))) {
            throw Failure.failed("the installation is incomplete: " + jar(module) + " is missing");
        }
        List<String> command = new ArrayList<>(List.of("setsid"));
        command.addAll(canResetSignals() ? RESET_SIGNALS : List.of());
        command.add(java().toString());
        command.addAll(JVM_FLAGS);
        Path archive = lib.resolve("pintail." + module + ".jsa");
        if (Files.exists(archive)) {
            command.add("-XX:SharedArchiveFile=" + archive);
        }
        command.addAll(List.of("-cp", jar(module).toString()));
        command.addAll(List.of(javaArguments));

        PrivateFiles.createFolder(requireNonNull(daemon.log().getParent()), PrivateFiles.CLOSED_FOLDER);
        File log = daemon.log().toFile();
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(daemon.folder().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log))
                .redirectErrorStream(true);
        builder.environment().putAll(caller.environment());
        builder.environment().keySet().retainAll(List.of("PATH", "CUDA_VISIBLE_DEVICES"));
        builder.environment().put("LC_ALL", "C.UTF-8");
        long logStart = log.length();
        return new Launch(daemon, builder.start(), logStart);
    }

    /** Signals that the caller ignores would stay ignored in all work. Only coreutils 8.31 and later can undo that. */
    private boolean canResetSignals() throws IOException {
        if (canResetSignals == null) {
            Process probe = new ProcessBuilder(RESET_SIGNALS)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectErrorStream(true)
                    .start();
            canResetSignals = probe.onExit().join().exitValue() == 0;
        }
        return canResetSignals;
    }
}
