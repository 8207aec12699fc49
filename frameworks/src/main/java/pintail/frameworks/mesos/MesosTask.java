package pintail.frameworks.mesos;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.units.PortRanges;

/**
 * A task as it is stored, until its end has been acknowledged.
 *
 * @param unacknowledged the oldest first; only that one is sent
 */
record MesosTask(
        TaskId id,
        ShareId share,
        NodeName node,
        PortRanges ports,
        TaskStatus.State state,
        List<TaskStatus> unacknowledged) {
    MesosTask after(TaskStatus.Detail detail, Instant now) {
        UUID uuid = UUID.randomUUID();
        byte[] bytes = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(uuid.getMostSignificantBits())
                .putLong(uuid.getLeastSignificantBits())
                .array();
        TaskStatus update =
                new TaskStatus(id, node, detail, now, Base64.getEncoder().encodeToString(bytes));
        return new MesosTask(
                id,
                share,
                node,
                ports,
                detail.state(),
                Stream.concat(unacknowledged.stream(), Stream.of(update)).toList());
    }

    MesosTask acknowledged() {
        return new MesosTask(
                id, share, node, ports, state, unacknowledged.stream().skip(1).toList());
    }

    Optional<TaskStatus> next() {
        return unacknowledged.stream().findFirst();
    }

    /** Reconciliation must not run ahead of the updates. */
    TaskStatus.State reportedState() {
        return next().map(update -> update.detail().state()).orElse(state);
    }
}
