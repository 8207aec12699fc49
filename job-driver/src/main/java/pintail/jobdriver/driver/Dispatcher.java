package pintail.jobdriver.driver;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;

/** Decides which process gets which item. */
final class Dispatcher {
    private static final int SERIAL_BITS = 40;

    private final Ledger ledger;
    private long nextLease;

    Dispatcher(Ledger ledger, int driver) {
        this.ledger = ledger;
        nextLease = (long) driver << SERIAL_BITS;
    }

    /** Every lease so far, of this driver or an earlier one, has a lower id. */
    long nextLease() {
        return nextLease;
    }

    void dispatch(Collection<Peer> peers) throws IOException {
        grantSuspects(peers);
        // A suspect needs an empty process, so one is left to run dry for each that still waits.
        List<Peer> open =
                peers.stream().filter(Peer::takesItems).skip(ledger.suspects()).toList();
        // An item at a time to each, so that the last ones of a job are spread out.
        List<Peer> wanting = new ArrayList<>(open);
        while (!wanting.isEmpty()) {
            wanting.removeIf(peer -> !peer.hasRoom());
            for (Peer peer : wanting) {
                Item item = ledger.draw();
                if (item == null) {
                    grantSuspects(peers);
                    return;
                }
                peer.grant(new Lease(nextLease++, item));
            }
        }
    }

    private void grantSuspects(Collection<Peer> peers) {
        for (Peer peer : peers) {
            Item suspect = peer.takesItems() && peer.held().isEmpty() ? ledger.drawSuspect() : null;
            if (suspect != null) {
                peer.grant(new Lease(nextLease++, suspect));
            }
        }
    }
}
