package pintail.resourcemanager.pools;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;
import pintail.protocol.api.PoolView;
import pintail.protocol.text.Texts;

/**
 * Whom YuniKorn's access lists admit to a queue. Pools know no groups, so a group's members are not admitted.
 *
 * @param groups whether a group is admitted too
 */
record QueueAccess(boolean everyone, SortedSet<UserName> users, boolean groups) {
    /** YuniKorn admits only those whom a list names. A file with no list at all says nothing about access. */
    static QueueAccess above(YuniKornQueue root) {
        return new QueueAccess(!hasList(root), new TreeSet<>(), false);
    }

    private static boolean hasList(YuniKornQueue queue) {
        return queue.source().get("submitacl").isPresent()
                || queue.source().get("adminacl").isPresent()
                || queue.children().stream().anyMatch(QueueAccess::hasList);
    }

    /** An access list is users, then a blank, then groups. A wildcard counts only where it stands alone. */
    QueueAccess plus(YamlValue acl, BiConsumer<YamlValue, String> warn) {
        if (acl.text().strip().equals("*")) {
            return new QueueAccess(true, users, groups);
        }
        String[] parts = acl.text().stripTrailing().split(" +", -1);
        if (parts.length > 2) {
            throw acl.refusal("'" + acl.text() + "' is not an access list: write it like user1,user2 group1,group2");
        }
        boolean all = List.of(parts).contains("*");
        if (parts.length == 2 && !all) {
            warn.accept(
                    acl,
                    "access for group " + parts[1] + " is left out: name its members with `ducc pool set --users`");
        }
        SortedSet<UserName> more = new TreeSet<>(users);
        Texts.commaSeparated(parts[0]).stream()
                .filter(name -> !name.equals("*"))
                .forEach(name -> more.add(new UserName(name)));
        return new QueueAccess(everyone || all, more, groups || parts.length == 2);
    }

    /**
     * The list of a pool with these children, which is empty for everyone. Pintail's lists narrow on the way down, so
     * it must admit all whom they do. A list that it has {@code already} stays where the file has no names for it.
     */
    List<UserName> usersOf(List<Pool> children, List<UserName> already) {
        boolean open = everyone
                || children.stream().anyMatch(child -> child.access().users().isEmpty());
        if (open && already.isEmpty()) {
            return List.of();
        }
        SortedSet<UserName> all = new TreeSet<>(users);
        children.forEach(child -> all.addAll(child.access().users()));
        if (open || groups) {
            all.addAll(already);
        }
        return listed(all);
    }

    /** Null unless the pool's {@code admitted} users include some who may use only a pool beneath it. */
    @Nullable
    List<UserName> submittersAmong(List<UserName> admitted, List<Pool> children) {
        return everyone || children.isEmpty() || admitted.equals(listed(users)) ? null : listed(users);
    }

    private static List<UserName> listed(SortedSet<UserName> users) {
        List<UserName> named =
                users.stream().filter(user -> !user.equals(PoolView.NO_USER)).toList();
        return named.isEmpty() ? List.of(PoolView.NO_USER) : named;
    }
}
