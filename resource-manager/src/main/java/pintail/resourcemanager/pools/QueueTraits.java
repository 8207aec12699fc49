package pintail.resourcemanager.pools;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Texts;
import pintail.protocol.UserName;

/**
 * What a queue has from its own settings and from its ancestors'.
 *
 * @param granted users whom an access list admits, which in YuniKorn reaches down the tree; {@code *} is everyone
 */
record QueueTraits(SortedSet<String> granted, Pool.@Nullable Order order) {
    static final QueueTraits NONE = new QueueTraits(new TreeSet<>(), null);
    private static final String SORT_POLICY = "application.sort.policy";

    /** The traits of a queue beneath this one. Settings that Pintail cannot keep go to {@code warnings}. */
    QueueTraits descend(YuniKornQueue queue, List<String> warnings) {
        YamlValue source = queue.source();
        BiConsumer<YamlValue, String> warn = (value, text) -> warnings.add(value.locate(queue.path() + ": " + text));
        SortedSet<String> users = new TreeSet<>(granted);
        users.addAll(admitted(source.get("submitacl"), warn));
        users.addAll(admitted(source.get("adminacl"), warn));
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
        return new QueueTraits(users, chosen);
    }

    /** An access list is users, then a blank, then groups. */
    private static List<String> admitted(YamlValue acl, BiConsumer<YamlValue, String> warn) {
        if (acl.text().strip().equals("*")) {
            return List.of("*");
        }
        String[] parts = acl.text().stripTrailing().split(" +", -1);
        if (parts.length > 2) {
            throw acl.refusal("'" + acl.text() + "' is not an access list: write it like user1,user2 group1,group2");
        }
        if (parts.length == 2) {
            warn.accept(
                    acl,
                    "access for group " + parts[1] + " is left out: name its members with `ducc pool set --users`");
        }
        return Texts.commaSeparated(parts[0]);
    }

    /** Pintail's lists narrow on the way down, so a pool must admit all whom its children do. Empty is everyone. */
    List<UserName> users(List<Pool> children) {
        if (granted.contains("*")
                || children.stream().anyMatch(child -> child.access().users().isEmpty())) {
            return List.of();
        }
        return Stream.concat(
                        granted.stream().map(UserName::new),
                        children.stream().flatMap(child -> child.access().users().stream()))
                .distinct()
                .sorted()
                .toList();
    }
}
