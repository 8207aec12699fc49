package pintail.orchestrator.map;

import org.jspecify.annotations.Nullable;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Program;
import pintail.protocol.work.UserContext;

/**
 * What work runs, and where.
 *
 * @param program null for an unmanaged reservation, which only holds its share
 * @param job null for a reservation
 * @param attached whether a terminal feeds the program's stdin
 */
public record Task(
        @Nullable Program program, @Nullable JobSpec job, boolean attached, UserContext context, String logParent) {}
