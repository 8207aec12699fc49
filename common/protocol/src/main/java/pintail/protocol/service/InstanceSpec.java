package pintail.protocol.service;

import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.work.Program;

/**
 * The program and the health check that an instance's sidecar runs.
 *
 * @param program null for a ping-only service, which runs elsewhere
 * @param address where a ping-only service is, if that is known
 * @param lock the file that the sidecar must lock before it starts the program, or null
 */
public record InstanceSpec(
        @Nullable Program program,
        @Nullable HostPort address,
        Check check,
        @Nullable String lock) {
    /** Holds an instance's number. */
    public static final String NUMBER_VARIABLE = "DUCC_SERVICE_INSTANCE";

    public InstanceSpec withLock(String file) {
        return new InstanceSpec(program, address, check, file);
    }

    public boolean hasPinger() {
        return check.probe() instanceof Check.Pinger;
    }

    public boolean pingOnly() {
        return program == null;
    }
}
