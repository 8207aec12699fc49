package pintail.protocol.job;

import java.time.Duration;
import java.util.UUID;
import pintail.protocol.BrokerAccess;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Program;
import pintail.protocol.work.UserContext;

/**
 * The configuration that a driver or a job process reads from its stdin when it starts. It finds its
 * {@link WorkFolder}'s path in the variable {@link #FOLDER_VARIABLE}. Its own JVM runs without the user's environment,
 * which is for its children.
 *
 * @param accepted how many results the head has counted, all of which a new driver must find
 */
public record JobStartupConfig(
        ShareId share,
        NodeName node,
        UUID work,
        BrokerAccess broker,
        UserContext context,
        Program program,
        JobSpec spec,
        long accepted,
        Duration stopTimeout) {
    public static final String FOLDER_VARIABLE = "DUCC_LOG_FOLDER";
}
