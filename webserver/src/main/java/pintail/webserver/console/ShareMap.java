package pintail.webserver.console;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import pintail.protocol.api.NodeView;
import pintail.protocol.api.ShareView;
import pintail.protocol.work.WorkKind;

/**
 * The data of the share map. Each node is a strip, in which each share is as wide as its part of one resource and has
 * its user's or its work's colour.
 */
public record ShareMap(List<Strip> strips, List<Holder> holders) {
    /** As many as the style sheet has. */
    private static final int COLOURS = 10;

    public record Strip(NodeView node, long capacity, long used, List<Tile> tiles) {}

    public record Tile(ShareView share, String label, long start, long amount, int colour) {}

    /** One line of the legend, with one of its shares. */
    public record Holder(String label, ShareView share, long amount, int colour) {}

    static ShareMap of(
            List<NodeView> nodes, Function<NodeView, List<ShareView>> sharesOn, String resource, boolean byUser) {
        List<List<ShareView>> shares = nodes.stream().map(sharesOn).toList();
        List<String> users = shares.stream()
                .flatMap(List::stream)
                .map(share -> share.user().value())
                .distinct()
                .sorted()
                .toList();
        Function<ShareView, String> labelOf = share -> byUser
                ? share.user().value()
                : (share.kind() == WorkKind.SERVICE ? "instance" : share.kind()) + " " + share.work();
        Map<String, Holder> holders = new TreeMap<>();
        List<Strip> strips = new ArrayList<>();
        for (int index = 0; index < nodes.size(); index++) {
            List<Tile> tiles = new ArrayList<>();
            long used = 0;
            for (ShareView share : shares.get(index).stream()
                    .sorted(Comparator.comparing(labelOf))
                    .toList()) {
                String label = labelOf.apply(share);
                long amount = share.resources().get(resource);
                int colour =
                        (int) ((byUser ? users.indexOf(label) : share.work().value()) % COLOURS);
                if (amount > 0) {
                    tiles.add(new Tile(share, label, used, amount, colour));
                    used += amount;
                    holders.merge(
                            label,
                            new Holder(label, share, amount, colour),
                            (known, more) -> new Holder(label, known.share, known.amount + more.amount, colour));
                }
            }
            strips.add(new Strip(nodes.get(index), nodes.get(index).resources().get(resource), used, tiles));
        }
        return new ShareMap(
                strips,
                holders.values().stream()
                        .sorted(Comparator.comparingLong(Holder::amount).reversed())
                        .toList());
    }
}
