package pintail.jobdriver.sequence;

import pintail.protocol.items.ItemOutput;
import pintail.protocol.items.Lease;
import pintail.protocol.items.LeaseEvent;

/** Rough sizes in bytes, by which messages and backlogs are bounded. */
public final class SizeEstimates {
    private static final long ENVELOPE = 100;

    private SizeEstimates() {}

    public static long of(Lease lease) {
        return ENVELOPE + lease.item().text().length();
    }

    public static long of(LeaseEvent event) {
        if (event instanceof LeaseEvent.Finished finished) {
            ItemOutput output = finished.output();
            return ENVELOPE
                    + finished.error().length()
                    + (finished.uimaFailure() == null
                            ? 0
                            : finished.uimaFailure().exception().length())
                    + (output == null ? 0 : output.encodedLength());
        }
        return event instanceof LeaseEvent.Held held ? of(held.lease()) : ENVELOPE;
    }
}
