package pintail.orchestrator.map;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import pintail.protocol.units.Cpus;

/**
 * The variables that size numerical libraries' thread pools. Without them, each program would start a thread for every
 * core of its node.
 */
public final class ThreadVariables {
    /** Lists the values that Pintail set, so that work submitted from the share does not take them for its user's. */
    private static final String SET_BY_PINTAIL = "DUCC_THREAD_DEFAULTS";

    private static final String OPENMP = "OMP_NUM_THREADS";

    /** These libraries follow OpenMP's variable while their own is unset. */
    private static final List<String> OVERRIDE_OPENMP =
            List.of("MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "NUMEXPR_NUM_THREADS");

    private static final List<String> INDEPENDENT =
            List.of("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS", "POLARS_MAX_THREADS");

    private ThreadVariables() {}

    /** Gives each of a share's programs the whole CPUs of its part, and at least one. The user's own values stay. */
    public static void addTo(Map<String, String> environment, long milliCpus, int programs) {
        String threads = Long.toString(Math.max(1, milliCpus / Cpus.ONE / programs));
        Stream<String> openMp = environment.containsKey(OPENMP)
                ? Stream.empty()
                : Stream.concat(Stream.of(OPENMP), OVERRIDE_OPENMP.stream());
        List<String> unset = Stream.concat(openMp, INDEPENDENT.stream())
                .filter(name -> !environment.containsKey(name))
                .toList();
        unset.forEach(name -> environment.put(name, threads));
        environment.put(
                SET_BY_PINTAIL, unset.stream().map(name -> name + "=" + threads).collect(joining(" ")));
    }

    /** Removes what {@link #addTo} set for an enclosing share, but not a value that was changed there. */
    public static void removeFrom(Map<String, String> inherited) {
        String set = inherited.remove(SET_BY_PINTAIL);
        if (set != null) {
            List<String> defaults = List.of(set.split(" ", -1));
            inherited.entrySet().removeIf(variable -> defaults.contains(variable.getKey() + "=" + variable.getValue()));
        }
    }
}
