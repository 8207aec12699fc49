package pintail.resourcemanager.policy;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Sizes;
import pintail.resourcemanager.classes.Classes;

/**
 * The settings that bear on scheduling.
 *
 * @param resources counted for the whole cluster, and not on any node
 * @param allotment the memory that each user's non-preemptable work may hold, unless the classes say otherwise
 */
public record SchedulerSettings(Quota resources, @Nullable Long allotment) {
    public static SchedulerSettings of(Settings settings) {
        String allotment = settings.text(Setting.GLOBAL_ALLOTMENT);
        return new SchedulerSettings(
                Quota.parse(settings.text(Setting.SITE_RESOURCES)),
                allotment.isEmpty() ? null : Sizes.parse(allotment, Sizes.GIB));
    }

    /** The part of {@code need} that a node must have. */
    public Resources onNode(Resources need) {
        return resources.isEmpty() ? need : need.minus(resources.bounded(need));
    }

    /** All of a node, with the part of {@code need} that no node has. */
    public Resources wholeNode(Resources capacity, Resources need) {
        return onNode(capacity).plus(resources.bounded(need));
    }

    /** Empty if none is set for this user. */
    public Optional<Quota> allotmentOf(UserName user, Classes classes) {
        return Optional.ofNullable(classes.allotments().getOrDefault(user.value(), allotment))
                .map(bytes -> new Quota(new TreeMap<>(Map.of(Resources.MEMORY, bytes))));
    }
}
