package pintail.frameworks.flex;

import java.util.Collection;
import pintail.protocol.units.Cpus;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.Resources;
import pintail.protocol.units.Sizes;
import pintail.orchestrator.map.WorkProcess;

/** An amount in YARN's terms. */
record Size(long megabytes, long vcores) {
    static final Size NONE = new Size(0, 0);

    static Size of(FlexConfig.Profile profile) {
        return new Size(profile.mem(), profile.cpu());
    }

    static Size of(Resources resources) {
        return new Size(resources.memory() / Sizes.MIB, resources.milliCpus() / Cpus.ONE);
    }

    static Size of(Collection<WorkProcess> shares) {
        return shares.stream().map(share -> of(share.placement().resources())).reduce(NONE, Size::plus);
    }

    Resources resources() {
        return Resources.of(megabytes * Sizes.MIB, vcores * Cpus.ONE);
    }

    Size plus(Size other) {
        return new Size(megabytes + other.megabytes, vcores + other.vcores);
    }

    Size minus(Size other) {
        return plus(other.times(-1));
    }

    Size times(long factor) {
        return new Size(megabytes * factor, vcores * factor);
    }

    boolean fitsIn(Size room) {
        return megabytes <= room.megabytes && vcores <= room.vcores;
    }

    /** How many of this fit in {@code room}. It must have some memory. */
    long timesIn(Size room) {
        return fitsIn(room) ? Math.min(room.megabytes / megabytes, vcores == 0 ? Long.MAX_VALUE : room.vcores / vcores) : 0;
    }
}
