package pintail.protocol.items;

import static java.util.Objects.requireNonNull;

import pintail.protocol.RecordJson;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/** The right to run an item once. No two leases of a job share an id, even under different drivers. */
@JsonSerialize(using = RecordJson.Writer.class)
@JsonDeserialize(using = Lease.Reader.class)
public record Lease(long id, Item item) {
    public Lease {
        requireNonNull(item, "item is missing");
    }

    static final class Reader extends RecordJson.Reader<Lease> {
        Reader() {
            super(Lease.class);
        }
    }
}
