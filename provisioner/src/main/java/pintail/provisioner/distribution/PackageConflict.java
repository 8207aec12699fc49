package pintail.provisioner.distribution;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The packages that compete for one place in the tree. */
record PackageConflict(Candidate winner, List<Candidate> losers) {
    /** A package, and its layer's place in the order of layers. */
    record Candidate(Rpm rpm, Layer layer, int rank) {
        @Override
        public String toString() {
            return rpm.label() + " (" + layer + ")";
        }
    }

    /** dnf hides a module's packages until their stream is enabled, so they must not displace those outside it. */
    private record Key(String name, String arch, String stream) {}

    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparingInt(
                    (Candidate candidate) -> candidate.layer().kind() == Layer.Kind.FORCE ? candidate.rank() : -1)
            .thenComparing(candidate -> candidate.rpm().built())
            .thenComparingInt(Candidate::rank)
            .thenComparing(candidate -> candidate.rpm().file())
            .reversed();

    /** Takes the layers in their order, and answers in the order of the winners' names. */
    static List<PackageConflict> among(List<Layer> layers) {
        Map<Key, List<Candidate>> places = new HashMap<>();
        for (int rank = 0; rank < layers.size(); rank++) {
            Layer layer = layers.get(rank);
            for (Rpm rpm : layer.packages()) {
                places.computeIfAbsent(new Key(rpm.name(), rpm.arch(), rpm.stream()), place -> new ArrayList<>())
                        .add(new Candidate(rpm, layer, rank));
            }
        }
        return places.values().stream()
                .map(candidates -> candidates.stream().sorted(BEST_FIRST).toList())
                .map(candidates -> new PackageConflict(candidates.get(0), candidates.subList(1, candidates.size())))
                .sorted(Comparator.comparing(conflict -> conflict.winner().rpm().label()))
                .toList();
    }
}
