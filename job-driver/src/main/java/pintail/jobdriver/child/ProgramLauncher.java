package pintail.jobdriver.child;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.text.Reasons;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Program;
import pintail.protocol.work.UserContext;

/** Prepares a user's programs to start in the user's folder, with the user's environment. */
public final class ProgramLauncher {
    /** What execvp searches when PATH is not set. */
    private static final String DEFAULT_PATH = "/bin:/usr/bin";

    private final UserContext context;

    public ProgramLauncher(UserContext context) {
        this.context = context;
    }

    /** With no command yet, and nothing on stdin. */
    public ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder()
                .directory(new File(context.workingDirectory()))
                .redirectInput(new File("/dev/null"));
        builder.environment().clear();
        builder.environment().putAll(context.environment());
        // It is known only once the share has claimed its log folder, which is after the context was made.
        Optional.ofNullable(System.getenv(UserContext.LOG_PREFIX_VARIABLE))
                .ifPresent(prefix -> builder.environment().put(UserContext.LOG_PREFIX_VARIABLE, prefix));
        return builder;
    }

    public Path resolve(String path) {
        return Path.of(context.workingDirectory()).resolve(path);
    }

    public @Nullable String variable(String name) {
        return context.environment().get(name);
    }

    /** Finds a program on the user's PATH, where ProcessBuilder would search this JVM's. */
    public String locate(String program) {
        if (program.contains("/")) {
            Path file = resolve(program);
            if (!runnable(file)) {
                throw Refusal.invalid("the program " + Reasons.quote(program, 200)
                        + (Files.exists(file) ? " is not an executable file" : " does not exist"));
            }
            return program;
        }
        return search(program, requireNonNullElse(variable("PATH"), DEFAULT_PATH))
                .orElseThrow(() -> Refusal.notFound("the program " + Reasons.quote(program, 200)
                        + " is not on the PATH, or is not executable"
                        + (Files.isRegularFile(resolve(program))
                                ? "; for the one in this folder, write ./" + program
                                : "")));
    }

    public String bash() {
        return shellTool("bash");
    }

    /** The user did not name the tool, so a PATH without it is no fault of theirs. */
    public String shellTool(String name) {
        return search(name, requireNonNullElse(variable("PATH"), DEFAULT_PATH) + ":" + DEFAULT_PATH)
                .orElseThrow(() -> Refusal.notFound("shell text needs " + name + ", which is not on the PATH"));
    }

    /** The program's arguments as they stand, with the first one located. */
    public List<String> commandOf(Program program) {
        List<String> command = new ArrayList<>(program.arguments());
        command.set(0, program instanceof Program.Shell ? bash() : locate(command.get(0)));
        return command;
    }

    private Optional<String> search(String program, String path) {
        return Stream.of(path.split(":", -1))
                .map(folder -> resolve(folder).resolve(program))
                .filter(ProgramLauncher::runnable)
                .map(Path::toString)
                .findFirst();
    }

    private static boolean runnable(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** Why a program that was located did not start. */
    public static String whyNotStarted(ProcessBuilder builder, IOException failure) {
        return whyNotStarted(
                builder,
                String.valueOf(requireNonNullElse(failure.getCause(), failure).getMessage()));
    }

    /** The same for a command that setsid was to start, which says so on its stderr. */
    public static Optional<String> whySetsidFailed(ProcessBuilder builder, String stderr) {
        return Optional.of(stderr.strip())
                .filter(said -> said.startsWith("setsid: ")
                        && !said.contains("\n")
                        && said.contains(builder.command().get(0)))
                .map(said -> whyNotStarted(builder, said.substring(said.lastIndexOf(": ") + 2)));
    }

    private static String whyNotStarted(ProcessBuilder builder, String cause) {
        return "cannot start " + Reasons.quote(builder.command().get(0), 200) + ": " + cause
                + (cause.contains("No such file")
                        ? " (its first line may name a missing interpreter, or end in a carriage return)"
                        : "");
    }
}
