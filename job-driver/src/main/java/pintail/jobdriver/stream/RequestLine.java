package pintail.jobdriver.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import pintail.protocol.JsonBuffer;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;

/** Writes one line of a stream worker's stdin. Setting up a JSON generator for each would cost more than writing it. */
final class RequestLine {

    private static final byte[] ITEMS = "{\"items\":[".getBytes(UTF_8);
    private static final byte[] INDEX = "{\"index\":".getBytes(UTF_8);
    private static final byte[] ITEM = ",\"item\":".getBytes(UTF_8);

    private RequestLine() {}

    static byte[] of(List<Lease> leases, boolean batch) {
        JsonBuffer line = new JsonBuffer(64);
        if (batch) {
            line.raw(ITEMS);
        }
        for (int i = 0; i < leases.size(); i++) {
            Item item = leases.get(i).item();
            if (i > 0) {
                line.raw(',');
            }
            line.raw(INDEX).number(item.index()).raw(ITEM).string(item.text()).raw('}');
        }
        if (batch) {
            line.raw(']').raw('}');
        }
        return line.raw('\n').toBytes();
    }
}
