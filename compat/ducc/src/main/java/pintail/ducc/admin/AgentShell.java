package pintail.ducc.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import pintail.cli.shell.Invoker;
import pintail.client.Failure;
import pintail.protocol.NodeName;
import pintail.protocol.command.ShellWords;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** Runs {@code ducc agent} on hosts: on this machine directly, and elsewhere by ssh with this machine's paths. */
record AgentShell(Invoker caller, int threads) {
    static final int DEFAULT_THREADS = 10;

    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    /** {@code text} is the last line that was printed. */
    record Answer(boolean succeeded, String text) {}

    Answer run(NodeName host, List<String> options, String stdin) throws IOException {
        List<String> words = new ArrayList<>(List.of("env"));
        Stream.of("DUCC_STATE", "JAVA_HOME")
                .forEach(name -> caller.variable(name).ifPresent(value -> words.add(name + "=" + value)));
        words.addAll(List.of(caller.installation().resolve("bin/ducc").toString(), "agent"));
        words.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(HostNames.isHere(host.value()) ? words : bySsh(host, words))
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(caller.environment());
        Process process = builder.start();
        CompletableFuture.delayedExecutor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .execute(process.toHandle()::destroyForcibly);

        try (OutputStream input = process.getOutputStream()) {
            input.write(stdin.getBytes(UTF_8));
        } catch (IOException endedFirst) {
            // Its own last line says why.
        }
        Optional<String> last = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .reduce((earlier, later) -> later);
        int code = process.onExit().join().exitValue();
        return new Answer(code == 0, last.orElse("it exited with " + code).replaceFirst("^ducc: ", ""));
    }

    /** The other side's shell gets one string, so each word is quoted. */
    private static List<String> bySsh(NodeName host, List<String> words) {
        return List.of(
                "env",
                "ssh",
                "-o",
                "BatchMode=yes",
                "-o",
                "ConnectTimeout=10",
                host.value(),
                words.stream().map(ShellWords::quoted).collect(joining(" ")));
    }

    interface Step {
        Answer take(NodeName host) throws IOException;
    }

    /** Prints a line for each host, and returns whether all went well. One that fails holds up no other. */
    boolean onEach(List<NodeName> hosts, Step step) {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<CompletableFuture<Answer>> answers = hosts.stream()
                    .map(host -> CompletableFuture.supplyAsync(() -> attempt(step, host), pool))
                    .toList();
            boolean all = true;
            for (int index = 0; index < hosts.size(); index++) {
                Answer answer = answers.get(index).join();
                caller.terminal()
                        .println(Texts.oneLine(
                                (answer.succeeded ? "OK: " : "NOTOK: ") + hosts.get(index) + ": " + answer.text));
                all &= answer.succeeded;
            }
            return all;
        } finally {
            pool.shutdownNow();
        }
    }

    private static Answer attempt(Step step, NodeName host) {
        try {
            return step.take(host);
        } catch (IOException | Refusal | Failure problem) {
            return new Answer(false, Failure.of(problem).getMessage());
        }
    }
}
