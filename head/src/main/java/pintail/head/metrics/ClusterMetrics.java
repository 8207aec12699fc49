package pintail.head.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import jakarta.servlet.Filter;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;
import pintail.orchestrator.database.Database;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.scheduling.SchedulingLoop;
import pintail.orchestrator.writer.MapWriter;
import pintail.protocol.state.Settings;
import pintail.servicesmanager.ServiceController;
import pintail.transport.QueueAdmin;

/**
 * Registers Pintail's own Prometheus metrics. The gauges are refreshed only on a scrape, so that they cost little until
 * then.
 */
@Configuration(proxyBeanMethods = false)
public class ClusterMetrics {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1000, 5000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    @Bean
    MeterBinder headMeters(MapWriter writer, SchedulingLoop scheduling, Database database) {
        return registry -> {
            Gauge.builder("ducc.writer.queue", writer::queued)
                    .description("Changes that wait for the OR map's writer")
                    .register(registry);
            database.timeCommits(
                    timer("ducc.store.commit", "Time to commit to the store and sync it", registry)::record);
            scheduling.timeRounds(timer("ducc.scheduling.round", "Time to make one plan", registry)::record);
        };
    }

    private static Timer timer(String name, String help, MeterRegistry registry) {
        return Timer.builder(name)
                .description(help)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    @Bean
    WorkCounters workCounters(PublishedMap map, MeterRegistry registry) {
        return new WorkCounters(map, registry);
    }

    /** It comes after the check of the token, as filters do by default. */
    @Bean
    FilterRegistrationBean<Filter> refreshGaugesBeforeScrape(
            ObjectProvider<MeterRegistry> registry,
            PublishedMap map,
            MapWriter writer,
            ServiceController services,
            QueueAdmin broker,
            Settings settings) {
        Supplier<ClusterGauges> gauges = SingletonSupplier.of(
                () -> new ClusterGauges(registry.getObject(), map, writer, services.catalog(), broker, settings));
        var registration = new FilterRegistrationBean<Filter>((request, response, chain) -> {
            gauges.get().refresh();
            chain.doFilter(request, response);
        });
        registration.addUrlPatterns("/actuator/prometheus");
        return registration;
    }
}
