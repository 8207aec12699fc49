package pintail.resourcemanager.pools;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a queue has from its own settings and from its ancestors'.
 *
 * @param granted whom the access lists admit, which in YuniKorn reach down the tree
 */
record QueueTraits(QueueAccess granted, Pool.@Nullable Order order) {

    private static final String SORT_POLICY = "application.sort.policy";

    /** The traits of a queue beneath this one. Settings that Pintail cannot keep go to {@code warnings}. */
    QueueTraits descend(YuniKornQueue queue, List<String> warnings) {
        YamlValue source = queue.source();
        BiConsumer<YamlValue, String> warn = (value, text) -> warnings.add(value.locate(queue.path() + ": " + text));
        QueueAccess access = granted.plus(source.get("submitacl"), warn).plus(source.get("adminacl"), warn);
        if (!source.get("adminacl").text().isBlank()) {
            warn.accept(source.get("adminacl"), "adminacl makes nobody an administrator");
        }
        for (String key : List.of("maxapplications", "childtemplate")) {
            if (source.get(key).isPresent()) {
                warn.accept(source.get(key), key + " is left out: pools have no such setting");
            }
        }
        if (source.get("parent").isTrue() && queue.children().isEmpty()) {
            warn.accept(source.get("parent"), "parent is left out: a pool takes work whether or not it has children");
        }
        Pool.Order chosen = order;
        for (Map.Entry<String, YamlValue> property :
                source.get("properties").entries().entrySet()) {
            String value = property.getValue().text();
            if (property.getKey().equals(SORT_POLICY) && value.matches("(?i)fair|fifo")) {
                chosen = Pool.Order.valueOf(value.toUpperCase(Locale.ROOT));
            } else {
                warn.accept(
                        property.getValue(),
                        property.getKey() + "=" + value + " is left out: pools have no such setting");
            }
        }
        return new QueueTraits(access, chosen);
    }
}
