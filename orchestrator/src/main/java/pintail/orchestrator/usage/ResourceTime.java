package pintail.orchestrator.usage;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigInteger;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import pintail.protocol.Resources;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;

/** By resource, an amount times the milliseconds for which it was held. A day of 100G is too much for a long. */
record ResourceTime(@JsonValue SortedMap<String, BigInteger> amounts) {
    static final ResourceTime NONE = new ResourceTime(Collections.emptySortedMap());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    ResourceTime {}

    static ResourceTime of(Resources held, long millis) {
        SortedMap<String, BigInteger> product = new TreeMap<>();
        held.amounts()
                .forEach((resource, amount) ->
                        product.put(resource, BigInteger.valueOf(amount).multiply(BigInteger.valueOf(millis))));
        return new ResourceTime(product);
    }

    ResourceTime plus(ResourceTime other) {
        SortedMap<String, BigInteger> sum = new TreeMap<>(amounts);
        other.amounts.forEach((resource, amount) -> sum.merge(resource, amount, BigInteger::add));
        return new ResourceTime(sum);
    }

    /** To the nearest whole amount. */
    Resources meanOver(long millis) {
        SortedMap<String, Long> mean = new TreeMap<>();
        amounts.forEach((resource, amount) -> mean.put(resource, Math.round(amount.doubleValue() / millis)));
        return new Resources(mean);
    }

    /** Of a GiB, of a CPU, or of one of what is counted. */
    double hours(String resource) {
        double unit = switch (resource) {
            case Resources.MEMORY, Resources.DISK -> Sizes.GIB;
            case Resources.CPUS -> Cpus.ONE;
            default -> 1;
        };
        return amounts.getOrDefault(resource, BigInteger.ZERO).doubleValue() / (unit * BucketSize.HOUR.width());
    }
}
