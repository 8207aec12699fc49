package pintail.frameworks.flex;

import java.util.Collection;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Resources;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;

/** An amount of memory and CPU in YARN's units. */
record YarnResources(long megabytes, long vcores) {
    static final YarnResources NONE = new YarnResources(0, 0);

    static YarnResources of(FlexConfig.Profile profile) {
        return new YarnResources(profile.mem(), profile.cpu());
    }

    static YarnResources of(Resources resources) {
        return new YarnResources(resources.memory() / Sizes.MIB, resources.milliCpus() / Cpus.ONE);
    }

    static YarnResources of(Collection<WorkProcess> shares) {
        return shares.stream().map(share -> of(share.placement().resources())).reduce(NONE, YarnResources::plus);
    }

    Resources resources() {
        return Resources.of(megabytes * Sizes.MIB, vcores * Cpus.ONE);
    }

    YarnResources plus(YarnResources other) {
        return new YarnResources(megabytes + other.megabytes, vcores + other.vcores);
    }

    YarnResources minus(YarnResources other) {
        return plus(other.times(-1));
    }

    YarnResources times(long factor) {
        return new YarnResources(megabytes * factor, vcores * factor);
    }

    boolean fitsIn(YarnResources capacity) {
        return megabytes <= capacity.megabytes && vcores <= capacity.vcores;
    }

    /** How many of this fit in {@code capacity}. It must have some memory. */
    long timesIn(YarnResources capacity) {
        return fitsIn(capacity)
                ? Math.min(capacity.megabytes / megabytes, vcores == 0 ? Long.MAX_VALUE : capacity.vcores / vcores)
                : 0;
    }
}
