package pintail.orchestrator.usage;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;

/** Turns the map's changes of shares into changes of the {@link UsageTimeline}. A repeated change has no effect. */
final class ShareUsageTracker {
    private final UsageTimeline timeline;
    private final Map<WorkId, Holder> holders = new HashMap<>();

    private record Held(UsageAccount account, Resources resources, long since) {}

    private static final class Holder {
        final UserName user;
        final Map<Integer, Held> live = new HashMap<>();

        /** Shares are numbered in the order of their grants, so one at or below this is live here or was counted. */
        int highest;

        Holder(UserName user) {
            this.user = user;
        }
    }

    ShareUsageTracker(UsageTimeline timeline) {
        this.timeline = timeline;
    }

    /** {@code heard} stands in for a time that a share does not record, such as that of its move to another pool. */
    void follow(Delta delta, long heard) {
        delta.works().forEach(this::register);
        delta.processes().forEach(share -> follow(share, heard));
        delta.removed()
                .processes()
                .forEach(share -> Optional.ofNullable(holders.get(share.work()))
                        .map(holder -> holder.live.remove(share.number()))
                        .ifPresent(held -> release(held, heard)));
        delta.removed().works().forEach(work -> forget(work, heard));
    }

    void follow(Work work, List<WorkProcess> shares, long heard) {
        register(work);
        shares.forEach(share -> follow(share, heard));
    }

    void forget(WorkId work, long heard) {
        Holder holder = holders.remove(work);
        if (holder != null) {
            holder.live.values().forEach(held -> release(held, heard));
        }
    }

    private void register(Work work) {
        holders.computeIfAbsent(work.id(), id -> new Holder(work.user()));
    }

    private void follow(WorkProcess share, long heard) {
        Holder holder = holders.get(share.id().work());
        if (holder == null || share.offer()) {
            return;
        }
        int number = share.id().number();
        UsageAccount account = new UsageAccount(holder.user, share.placement().pool());
        if (number > holder.highest) {
            holder.highest = number;
            holder.live.put(number, hold(account, share, share.span().granted().toEpochMilli()));
        }
        Held held = holder.live.get(number);
        if (held == null) {
            return;
        }
        Instant ended = share.span().ended();
        if (ended != null) {
            holder.live.remove(number);
            release(held, ended.toEpochMilli());
        } else if (!held.account.equals(account)) {
            release(held, heard);
            holder.live.put(number, hold(account, share, Math.max(heard, held.since)));
        }
    }

    private Held hold(UsageAccount account, WorkProcess share, long since) {
        timeline.change(account, since, share.placement().resources());
        return new Held(account, share.placement().resources(), since);
    }

    /** A clock that was set back makes a share shorter, but never negative. */
    private void release(Held held, long at) {
        timeline.change(held.account, Math.max(at, held.since), held.resources.times(-1));
    }
}
