package pintail.protocol.api;

import java.math.BigDecimal;
import pintail.protocol.Resources;
import pintail.protocol.units.Cpus;

/** Resources in the API's units. */
public record ResourcesView(long memoryBytes, BigDecimal cpus, long gpus) {
    public static ResourcesView of(Resources resources) {
        return new ResourcesView(resources.memory(), Cpus.decimal(resources.milliCpus()), resources.gpus());
    }
}
