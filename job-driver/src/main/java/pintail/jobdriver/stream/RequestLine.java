package pintail.jobdriver.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import pintail.protocol.items.Item;
import pintail.protocol.items.Lease;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes one line of a stream worker's stdin. Setting up a JSON generator for each would cost more than writing it. */
final class RequestLine {
    private RequestLine() {}

    static byte[] of(List<Lease> leases, boolean batch) {
        StringBuilder line = new StringBuilder(64).append(batch ? "{\"items\":[" : "");
        for (int i = 0; i < leases.size(); i++) {
            Item item = leases.get(i).item();
            line.append(i == 0 ? "" : ",")
                    .append("{\"index\":")
                    .append(item.index())
                    .append(",\"item\":\"");
            JsonStringEncoder.getInstance().quoteAsString(item.text(), line);
            line.append("\"}");
        }
        return line.append(batch ? "]}\n" : "\n").toString().getBytes(UTF_8);
    }
}
