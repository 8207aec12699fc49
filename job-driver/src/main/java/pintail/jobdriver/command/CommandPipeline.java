package pintail.jobdriver.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.child.Child;
import pintail.jobdriver.child.CommandRun;
import pintail.jobdriver.child.Launcher;
import pintail.jobdriver.child.Spawner;
import pintail.jobdriver.process.Desk;
import pintail.jobdriver.process.Pipeline;
import pintail.jobdriver.text.Columns;
import pintail.jobdriver.text.ProcessLog;
import pintail.jobdriver.text.Reasons;
import pintail.protocol.Refusal;
import pintail.protocol.files.IoFailures;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;
import pintail.protocol.items.LeaseEvent;
import pintail.protocol.items.LeaseEvent.Finished;
import pintail.protocol.items.Output;
import pintail.protocol.job.JobBrief;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Delivery;
import pintail.protocol.work.ExitCodes;

/** Runs the job's command once for each item. */
public final class CommandPipeline implements Pipeline {
    /** As a shell gives for a program that it cannot run. */
    private static final int NOT_STARTED = 127;

    private static final String USE_A_FILE = "; save it with --output";

    private final JobBrief brief;
    private final @Nullable Columns columns;
    private final Desk desk;
    private final Spawner spawner;
    private final ProcessLog log;
    private final Launcher launcher;
    private final ItemTemplates templates;
    private final boolean savesOutput;
    private final ProcessBuilder builder;
    private final byte[] buffer = new byte[1 << 16];
    private long startedAt;

    /** Refuses a program that could not run for any item. */
    public CommandPipeline(
            JobBrief brief, Delivery.PerItem delivery, Path logFolder, Desk desk, Spawner spawner, ProcessLog log) {
        this.brief = brief;
        columns = Columns.of(brief.spec());
        this.desk = desk;
        this.spawner = spawner;
        this.log = log;
        launcher = new Launcher(brief.context());
        templates = new ItemTemplates(brief, delivery, launcher, logFolder);
        savesOutput = delivery.outputPath() != null;
        builder = launcher.builder();
    }

    @Override
    public void run() throws InterruptedException {
        desk.pipelineReady();
        for (List<Lease> leases = desk.take(1); !leases.isEmpty(); leases = desk.take(1)) {
            Lease lease = leases.get(0);
            startedAt = System.nanoTime();
            LeaseEvent event;
            try {
                event = runItem(lease);
            } catch (Refusal unrunnable) {
                event = Finished.failure(lease, null, unrunnable.getMessage(), millis());
            } catch (IOException failure) {
                event = Finished.failure(
                        lease, null, "cannot save the output: " + IoFailures.reason(failure), millis());
            }
            desk.end(lease, event);
        }
    }

    private LeaseEvent runItem(Lease lease) throws IOException, InterruptedException {
        Item item = lease.item();
        Fields fields = Fields.of(item.index(), item.text(), columns);
        builder.command(templates.get().command().of(fields));
        builder.environment().put("DUCC_ITEM", item.text());
        builder.environment().put("DUCC_ITEM_INDEX", Long.toString(item.index()));
        builder.environment().put("DUCC_ATTEMPT", Integer.toString(item.attempt()));
        Template outputPath = templates.get().outputPath();
        if (outputPath == null) {
            return execute(lease, () -> {});
        }
        String path = outputPath.fill(fields);
        try (OutputFile file = new OutputFile(launcher.resolve(path), brief.work() + "." + item.index(), lease.id())) {
            builder.redirectOutput(file.redirect());
            LeaseEvent event = execute(lease, file::hold);
            if (event instanceof Finished finished && finished.succeeded()) {
                file.commit();
                return new Finished(
                        lease.id(), true, 0, Output.ofText(path.getBytes(UTF_8)), finished.error(), millis());
            }
            return event;
        }
    }

    private LeaseEvent execute(Lease lease, Runnable onStart) throws IOException, InterruptedException {
        Child child;
        try {
            child = spawner.start(builder);
        } catch (IOException failure) {
            return Finished.failure(lease, NOT_STARTED, Launcher.whyNotStarted(builder, failure), millis());
        }
        try (child) {
            onStart.run();
            return await(lease, new CommandRun(child, buffer, log));
        }
    }

    private LeaseEvent await(Lease lease, CommandRun run) throws IOException, InterruptedException {
        Duration timeout = brief.spec().failures().itemTimeout();
        return switch (run.await(timeout)) {
            case EXITED -> exited(lease, run);
            case TIMED_OUT -> failure(lease, run, null, "timed out after " + Durations.format(requireNonNull(timeout)));
            case TOO_MUCH_OUTPUT ->
                failure(lease, run, null, "the output is over " + Sizes.format(Output.MOST_BYTES) + USE_A_FILE);
        };
    }

    private LeaseEvent exited(Lease lease, CommandRun run) throws InterruptedException {
        int code = run.exitCode();
        long millis = millis();
        if (desk.endedWithProcess(code)) {
            return new LeaseEvent.Returned(lease.id(), true);
        }
        if (code == ExitCodes.KILLED) {
            return new LeaseEvent.Died(
                    lease.id(),
                    Reasons.withStderr("the command was killed (exit code " + code + ")", run.stderr()),
                    millis);
        }
        byte[] stdout = run.stdout();
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(stdout));
        } catch (CharacterCodingException binary) {
            return failure(lease, run, code, "the output is not UTF-8" + USE_A_FILE);
        }
        return new Finished(
                lease.id(), code == 0, code, savesOutput ? null : Output.ofText(stdout), run.stderr(), millis);
    }

    private Finished failure(Lease lease, CommandRun run, @Nullable Integer code, String why) {
        String stderr = run.stderr().stripTrailing();
        return Finished.failure(lease, code, stderr.isEmpty() ? why : stderr + "\n" + why, millis());
    }

    private long millis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedAt);
    }
}
