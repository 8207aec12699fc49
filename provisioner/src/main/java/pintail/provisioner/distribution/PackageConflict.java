package pintail.provisioner.distribution;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The packages that compete for one place in the tree. */
record PackageConflict(Entrant winner, List<Entrant> losers) {
    /** A package, and its layer's place in the order of layers. */
    record Entrant(Rpm rpm, Layer layer, int rank) {
        @Override
        public String toString() {
            return rpm.label() + " (" + layer + ")";
        }
    }

    /** dnf hides a module's packages until their stream is enabled, so they must not displace those outside it. */
    private record Place(String name, String arch, String stream) {}

    private static final Comparator<Entrant> BEST_FIRST = Comparator.comparingInt(
                    (Entrant entrant) -> entrant.layer().kind() == Layer.Kind.FORCE ? entrant.rank() : -1)
            .thenComparing(entrant -> entrant.rpm().built())
            .thenComparingInt(Entrant::rank)
            .thenComparing(entrant -> entrant.rpm().file())
            .reversed();

    /** Takes the layers in their order, and answers in the order of the winners' names. */
    static List<PackageConflict> among(List<Layer> layers) {
        Map<Place, List<Entrant>> places = new HashMap<>();
        for (int rank = 0; rank < layers.size(); rank++) {
            Layer layer = layers.get(rank);
            for (Rpm rpm : layer.packages()) {
                places.computeIfAbsent(new Place(rpm.name(), rpm.arch(), rpm.stream()), place -> new ArrayList<>())
                        .add(new Entrant(rpm, layer, rank));
            }
        }
        return places.values().stream()
                .map(entrants -> entrants.stream().sorted(BEST_FIRST).toList())
                .map(entrants -> new PackageConflict(entrants.get(0), entrants.subList(1, entrants.size())))
                .sorted(Comparator.comparing(conflict -> conflict.winner().rpm().label()))
                .toList();
    }
}
