package pintail.orchestrator.supervisor;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import pintail.orchestrator.lifecycle.ProcessLifecycle;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.orchestrator.map.FrameworkShare;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Resources;
import pintail.protocol.ShareId;
import pintail.protocol.work.Role;
import pintail.resourcemanager.view.Ask;
import pintail.resourcemanager.view.Placement;

/** Launches programs in, resizes and releases the shares that frameworks are granted. */
public final class FrameworkShares {
    private final StateAccounting accounting;
    private final CgroupSupervisor cgroups;

    /** One program, and the part of an offer that it takes. */
    public record Portion(Resources resources, String label, FrameworkLaunch launch) {}

    FrameworkShares(StateAccounting accounting, CgroupSupervisor cgroups) {
        this.accounting = accounting;
        this.cgroups = cgroups;
    }

    /** Starts a program in a vacant share. */
    public void launch(OrMap map, ShareId id, String label, FrameworkLaunch launch) {
        WorkProcess share = vacant(map, id);
        FrameworkShare old = requireNonNull(share.frameworkShare());
        map.put(share.with(new FrameworkShare(old.ask(), old.kind(), label, null, launch))
                .after(ProcessLifecycle.Event.LAUNCHED));
    }

    /** Adds a vacant share to the limits of {@code host}, until either ends. */
    public void extend(OrMap map, ShareId host, ShareId id, String label) {
        WorkProcess share = vacant(map, id);
        if (!host.work().equals(id.work())
                || map.find(host)
                        .filter(present -> present.live() && present.node().equals(share.node()))
                        .isEmpty()) {
            throw new IllegalArgumentException(id + " cannot extend " + host);
        }
        FrameworkShare old = requireNonNull(share.frameworkShare());
        map.put(share.with(new FrameworkShare(old.ask(), old.kind(), label, host.number(), null)));
    }

    /** Turns offers on one node into programs in shares of their own, and gives the rest back. */
    public List<ShareId> carve(OrMap map, Collection<ShareId> offers, List<Portion> portions) {
        List<WorkProcess> shares =
                offers.stream().distinct().map(id -> vacant(map, id)).toList();
        WorkProcess first = shares.get(0);
        Resources offered =
                shares.stream().map(share -> share.placement().resources()).reduce(Resources.NONE, Resources::plus);
        Resources taken = portions.stream().map(Portion::resources).reduce(Resources.NONE, Resources::plus);
        if (!taken.fitsIn(offered)
                || !shares.stream()
                        .allMatch(share -> share.node().equals(first.node())
                                && share.id().work().equals(first.id().work()))) {
            throw new IllegalArgumentException(taken + " cannot be carved from " + offers);
        }
        shares.forEach(share -> release(map, share.id(), ""));
        Placement where = first.placement();
        String ask = requireNonNull(first.frameworkShare()).ask();
        List<ShareId> launched = new ArrayList<>();
        for (Portion portion : portions) {
            launched.add(cgroups.allocate(
                    map,
                    first.id().work(),
                    new Placement(Role.WORKER, where.node(), portion.resources(), where.pool(), where.preemptable()),
                    new FrameworkShare(ask, Ask.Kind.FAIR, portion.label(), null, portion.launch())));
        }
        return launched;
    }

    /** A vacant share ends at once, and any other once its program has been stopped. */
    public void release(OrMap map, ShareId id, String why) {
        map.find(id).filter(WorkProcess::live).ifPresent(share -> {
            Deallocation deallocation = accounting.terminate(Deallocation.Cause.Voluntary, why);
            if (share.vacant()) {
                accounting.vacate(map, share, deallocation);
            } else {
                accounting.deallocate(map, share, deallocation);
            }
        });
    }

    private static WorkProcess vacant(OrMap map, ShareId id) {
        return map.find(id)
                .filter(share -> share.wanted() && share.vacant())
                .orElseThrow(() -> new IllegalArgumentException("share " + id + " is not vacant"));
    }
}
