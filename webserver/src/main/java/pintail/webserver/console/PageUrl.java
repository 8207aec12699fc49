package pintail.webserver.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The page's own address, from which its links to other sortings, pages and spans are made. */
public record PageUrl(String path, SortedMap<String, String> query) {
    static PageUrl of(HttpServletRequest request) {
        SortedMap<String, String> query = new TreeMap<>();
        request.getParameterMap().forEach((name, values) -> query.put(name, values[0]));
        return new PageUrl(request.getRequestURI(), query);
    }

    public String get(String name) {
        return query.getOrDefault(name, "");
    }

    /** Whether a list is narrowed by any of its filters. */
    public boolean filtered() {
        return Stream.of("q", "state", "user", "pool")
                .anyMatch(name -> !get(name).isBlank());
    }

    public String with(String name, Object value) {
        return link(path, Map.of(name, value.toString()));
    }

    /** The same selection at another path, from its first row. */
    public String at(String otherPath) {
        return link(otherPath, Map.of("offset", ""));
    }

    /** A second click on a column turns its order round. */
    public String sortedBy(String column, String firstOrder) {
        String turned = get("order").equals("asc") ? "desc" : "asc";
        return link(
                path, Map.of("sort", column, "order", get("sort").equals(column) ? turned : firstOrder, "offset", ""));
    }

    /** As {@code aria-sort} has it. */
    public @Nullable String orderOf(String column) {
        if (!get("sort").equals(column)) {
            return null;
        }
        return get("order").equals("asc") ? "ascending" : "descending";
    }

    String link(String target, Map<String, String> changes) {
        SortedMap<String, String> changed = new TreeMap<>(query);
        changed.putAll(changes);
        String pairs = changed.entrySet().stream()
                .filter(pair -> !pair.getValue().isEmpty())
                .map(pair -> URLEncoder.encode(pair.getKey(), UTF_8) + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
                .collect(joining("&"));
        return pairs.isEmpty() ? target : target + "?" + pairs;
    }
}
