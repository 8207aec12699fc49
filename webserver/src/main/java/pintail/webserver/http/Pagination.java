package pintail.webserver.http;

import java.util.List;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import pintail.protocol.text.Refusal;

/** Builds one page of a list: at most {@code limit} entries, with a Link header to the next page if there is one. */
public final class Pagination {
    private static final int MAX_LIMIT = 1000;

    private Pagination() {}

    /**
     * {@code fetch} gives up to as many entries as it is asked for; {@code cursor} names where the next page starts.
     */
    public static <T> ResponseEntity<List<T>> of(
            int limit, Function<Integer, List<T>> fetch, String cursor, Function<T, Object> position) {
        if (limit < 1) {
            throw Refusal.invalid("limit must be at least 1");
        }
        int size = Math.min(limit, MAX_LIMIT);
        List<T> entries = fetch.apply(size + 1);
        if (entries.size() <= size) {
            return ResponseEntity.ok(entries);
        }
        String next = ServletUriComponentsBuilder.fromCurrentRequest()
                .replaceQueryParam(cursor, position.apply(entries.get(size - 1)))
                .build()
                .toUriString();
        return ResponseEntity.ok()
                .header(HttpHeaders.LINK, "<" + next + ">; rel=\"next\"")
                .body(entries.subList(0, size));
    }
}
