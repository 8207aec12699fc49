package pintail.resourcemanager.pools;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.units.Counts;

/** The limits of one YuniKorn queue on its users and groups. */
record QueueLimits(Map<Holder, Limit> limits) {
    private static final String EVERYONE = "*";
    private static final String USER = "user";
    private static final String GROUP = "group";

    record Holder(String kind, String name) {
        @Override
        public String toString() {
            return kind + " " + name;
        }
    }

    /** No bound on applications is 0. */
    record Limit(Quota resources, int applications, YamlValue source) {}

    static QueueLimits read(YamlValue list) {
        Map<Holder, Limit> limits = new LinkedHashMap<>();
        for (YamlValue entry : list.items()) {
            entry.withOnly("limit", "users", "groups", "maxresources", "maxapplications");
            Limit limit = new Limit(Quantities.read(entry.get("maxresources")), applications(entry), entry);
            if (limit.applications() == 0
                    && limit.resources().bounds().values().stream().allMatch(amount -> amount == 0)) {
                throw entry.refusal("a limit needs maxapplications or a positive amount in maxresources");
            }
            int before = limits.size();
            entry.get("users").items().forEach(name -> add(limits, USER, name, limit));
            entry.get("groups").items().forEach(name -> add(limits, GROUP, name, limit));
            if (limits.size() == before) {
                throw entry.refusal("a limit needs a user or a group");
            }
        }
        Limit allGroups = limits.get(new Holder(GROUP, EVERYONE));
        if (allGroups != null
                && limits.keySet().stream()
                                .filter(holder -> holder.kind().equals(GROUP))
                                .count()
                        == 1) {
            throw allGroups.source().refusal("a limit for group * needs one for a named group before it");
        }
        return new QueueLimits(limits);
    }

    static int applications(YamlValue owner) {
        YamlValue most = owner.get("maxapplications");
        return most.isPresent() ? most.as(text -> Counts.parse(text, 0, Integer.MAX_VALUE)) : 0;
    }

    private static void add(Map<Holder, Limit> limits, String kind, YamlValue name, Limit limit) {
        Holder holder = new Holder(kind, name.text());
        if (holder.name().isBlank()) {
            throw name.refusal("a " + kind + " needs a name");
        }
        if (limits.containsKey(holder)) {
            throw name.refusal(holder + " has a limit in this queue already");
        }
        if (limits.containsKey(new Holder(kind, EVERYONE))) {
            throw name.refusal(holder + " comes after " + kind + " *, but a wildcard must come last");
        }
        limits.put(holder, limit);
    }

    void requireWithinQueue(PoolPath queue, Quota max, int applications) {
        limits.forEach((holder, limit) -> requireWithin(
                holder, queue, limit, new Limit(max, applications, limit.source()), "of the queue itself"));
    }

    /** Against the ancestors' limits for the same name, or if there are none, their wildcards. */
    void requireWithinAncestors(PoolPath queue, Map<PoolPath, QueueLimits> ancestors) {
        limits.forEach((holder, limit) -> {
            boolean named = ancestors.values().stream().anyMatch(above -> above.limits.containsKey(holder));
            Holder match = named ? holder : new Holder(holder.kind(), EVERYONE);
            ancestors.forEach((path, above) -> {
                Limit room = above.limits.get(match);
                if (room != null) {
                    requireWithin(holder, queue, limit, room, "for " + match + " in " + path);
                }
            });
        });
    }

    private static void requireWithin(Holder holder, PoolPath queue, Limit limit, Limit room, String whose) {
        String subject = "the limit for " + holder + " in " + queue;
        if (room.applications() > 0 && limit.applications() > room.applications()) {
            throw limit.source()
                    .refusal(subject + " allows " + limit.applications() + " applications, over the "
                            + room.applications() + " " + whose);
        }
        if (!room.resources().allows(new Resources(limit.resources().bounds()))) {
            throw limit.source()
                    .refusal(subject + " allows " + limit.resources() + ", over the " + room.resources() + " " + whose);
        }
    }

    boolean agreesWith(QueueLimits other) {
        return limits.size() == other.limits.size()
                && limits.entrySet().stream().allMatch(mine -> {
                    Limit theirs = other.limits.get(mine.getKey());
                    return theirs != null
                            && theirs.resources().equals(mine.getValue().resources())
                            && theirs.applications() == mine.getValue().applications();
                });
    }

    /** The part that Pintail can keep; the rest goes to {@code warnings}. */
    SortedMap<String, Quota> userLimits(List<String> warnings) {
        SortedMap<String, Quota> kept = new TreeMap<>();
        limits.forEach((holder, limit) -> {
            if (holder.kind().equals(GROUP)) {
                warnings.add(limit.source().locate("the limit for " + holder + " is left out: pools know no groups"));
                return;
            }
            if (limit.applications() > 0) {
                warnings.add(limit.source()
                        .locate("maxapplications for " + holder + " is left out: pools do not count work"));
            }
            if (!limit.resources().isEmpty()) {
                kept.put(holder.name(), limit.resources());
            }
        });
        return kept;
    }
}
