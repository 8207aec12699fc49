package pintail.protocol.api;

import java.time.Instant;
import pintail.protocol.PoolPath;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.work.Role;
import pintail.protocol.work.WorkKind;

/** A live share of a node. */
public record ShareView(
        WorkId work,
        int process,
        WorkKind kind,
        Role role,
        UserName user,
        PoolPath pool,
        Resources resources,
        long usedMemoryBytes,
        boolean preemptable,
        Instant granted) {}
