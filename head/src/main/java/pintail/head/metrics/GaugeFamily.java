package pintail.head.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.Map;

/** Gauges of one name. A series that is no longer set vanishes, and one that stays is never missing from a scrape. */
final class GaugeFamily {
    private final MultiGauge gauges;
    private volatile Map<Tags, Double> values = Map.of();

    GaugeFamily(MeterRegistry registry, String name, String help) {
        gauges = MultiGauge.builder(name).description(help).register(registry);
    }

    void set(Map<Tags, Double> latest) {
        values = latest;
        gauges.register(latest.keySet().stream()
                .map(tags -> MultiGauge.Row.of(tags, () -> values.getOrDefault(tags, 0.0)))
                .toList());
    }
}
