package pintail.servicesmanager.instances;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import pintail.orchestrator.map.InstanceWorkload;
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;
import pintail.protocol.work.WorkState;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.ScalingPolicy;
import pintail.servicesmanager.registry.Service;
import pintail.servicesmanager.registry.ServiceInstance;
import pintail.servicesmanager.registry.ServiceReason;

/**
 * Updates the health of instances from their sidecars' reports, and stops those that fail their checks or go silent.
 */
public final class HealthCheckEvaluator {
    public static final Duration TICK = Duration.ofSeconds(1);

    private static final Duration DELIVERY_GRACE = Duration.ofSeconds(5);

    /** A sidecar runs as its user, so what it says is bounded before it is kept. */
    private static final int MAX_NOTE_LENGTH = 500;

    private final Map<WorkId, LastProbeState> probeStates = new HashMap<>();
    private final InstanceLauncher instances;
    private final InstanceFailurePolicy failurePolicy;
    private final Duration nodeTimeout;
    private final InstantSource clock;

    public HealthCheckEvaluator(
            InstanceLauncher instances, InstanceFailurePolicy failurePolicy, Settings settings, InstantSource clock) {
        this.instances = instances;
        this.failurePolicy = failurePolicy;
        this.nodeTimeout = settings.duration(Setting.NODE_TIMEOUT);
        this.clock = clock;
    }

    public Service onReport(
            OrMap map, Service before, ServiceInstance known, WorkProcess process, InstanceReport report) {
        LastProbeState probeState = probeStateOf(known);
        InstanceReport.Checks checks = report.checks();
        if (report.launchFailure() != null) {
            return failurePolicy.stopAsFailed(
                    map, before, known, new ServiceReason("could not be launched", bounded(report.launchFailure())));
        }
        if (report.lockedOut()) {
            if (known.state() == InstanceLifecycle.State.NEW) {
                probeState.checks = checks;
                probeState.silence = Duration.ZERO;
                probeState.lockedOut = clock.instant();
            }
            return before;
        }
        if (checks.count() < probeState.checks.count()
                || (checks.count() == probeState.checks.count() && known.state() != InstanceLifecycle.State.NEW)) {
            return before;
        }
        boolean passed = checks.count() > 0 && checks.streak() == 0;
        probeState.checks = checks;
        probeState.silence = Duration.ZERO;
        probeState.passedThisRound = passed;
        ServiceInstance instance = known.after(
                        passed ? InstanceLifecycle.Event.CHECK_PASSED : InstanceLifecycle.Event.CHECK_NOT_PASSED)
                .with(report, passed ? checks.failed() : known.failedChecks());
        Service service = before.with(instance);
        if (!passed) {
            probeState.ask = null;
            return onFailedCheck(map, service, instance, checks);
        }
        if (known.starting()) {
            instances.accounting().ready(map, process);
            service = service.with(service.failures().afterInitialization());
        }
        if (checks.advice() != null) {
            service = PingerAdvice.of(service, checks.advice(), clock.instant());
        }
        probeState.ask = checks.ask() == null ? null : countAskedFor(service, checks.ask());
        return probeState.ask == null ? service : scaled(service);
    }

    /** The time to initialize is judged with a report in hand, and never by what was known before an outage. */
    private Service onFailedCheck(OrMap map, Service service, ServiceInstance instance, InstanceReport.Checks checks) {
        Work work = map.get(instance.work());
        InstanceSpec spec = specOf(work);
        String note = bounded(checks.note());
        if (instance.serving()) {
            return spec.pingOnly() || checks.streak() < spec.check().failures()
                    ? service
                    : failurePolicy.stopAsFailed(
                            map,
                            service,
                            instance,
                            new ServiceReason("failed " + Counts.of(checks.streak(), "check") + " in a row", note));
        }
        Instant assigned = work.status().reached(WorkState.Assigned).orElseThrow();
        boolean overdue = (!spec.pingOnly() || service.revisions().rolling())
                && isOverdue(service, Collections.max(List.of(assigned, probeStateOf(instance).lockedOut)));
        return overdue
                ? failurePolicy.stopAsFailed(
                        map, service, instance, new ServiceReason("passed no check " + withinItsTime(service), note))
                : service;
    }

    private boolean isOverdue(Service service, Instant since) {
        Duration limit = service.policy().limits().initializationTime();
        return limit != null && !since.plus(limit).isAfter(clock.instant());
    }

    private static String withinItsTime(Service service) {
        return "within "
                + Durations.format(requireNonNull(service.policy().limits().initializationTime()));
    }

    /** A step is taken only once the last has had its effect. */
    private static int countAskedFor(Service service, InstanceReport.Ask ask) {
        boolean settled = service.instances().size() == service.wanted()
                && service.serving().size() == service.wanted();
        long count = ask.relative() ? service.wanted() + (settled ? (long) ask.instances() : 0) : ask.instances();
        ScalingPolicy.Size size = service.policy().size();
        return (int) Math.max(size.least(), Math.min(size.most(), count));
    }

    private Service scaled(Service service) {
        ScalingPolicy.Size size = service.policy().size();
        int highest = service.serving().stream()
                .map(instance -> probeStateOf(instance).ask)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return size.least() == size.most()
                ? service
                : service.with(service.overrides().withCount(Math.min(highest, size.most())));
    }

    /** Call it every {@link #TICK} for as long as reports can arrive. */
    public Service tick(OrMap map, Service before, Predicate<WorkProcess> waitsForFiles) {
        Service service = before;
        for (ServiceInstance instance : before.instances()) {
            Work work = map.find(instance.work()).filter(Work::active).orElse(null);
            if (work == null || instance.leaving()) {
                continue;
            }
            Optional<WorkProcess> process = InstanceLauncher.processOf(map, instance);
            if (process.isPresent()) {
                service = countSilence(map, service, instance, specOf(work).check(), waitsForFiles.test(process.get()));
            } else if (service.revisions().rolling()
                    && isOverdue(service, work.status().submitted())) {
                String why = work.conditionWait()
                        .map(Wait::reason)
                        .orElse(work.status().waiting());
                service = failurePolicy.stopAsFailed(
                        map,
                        service,
                        instance,
                        ServiceReason.of("got no share " + withinItsTime(service) + ": " + why));
            }
        }
        return service;
    }

    /**
     * Its node gets the time to be found lost first, since that costs the service nothing. One that waits for a file
     * system stops serving but is kept, since its successor would wait too.
     */
    private Service countSilence(
            OrMap map, Service service, ServiceInstance instance, Check check, boolean waitsForFiles) {
        LastProbeState probeState = probeStateOf(instance);
        probeState.silence = probeState.silence.plus(TICK);
        Duration expiry = check.interval().plus(check.timeout()).plus(DELIVERY_GRACE);
        if (waitsForFiles) {
            probeState.silence = Collections.min(List.of(probeState.silence, expiry.plus(TICK)));
        } else if (probeState.silence.compareTo(expiry.plus(nodeTimeout)) > 0) {
            return failurePolicy.stopAsFailed(
                    map,
                    service,
                    instance,
                    ServiceReason.of("gave no result of a check for " + Durations.format(expiry.plus(nodeTimeout))));
        }
        if (probeState.silence.compareTo(expiry) <= 0 || !instance.serving()) {
            return service;
        }
        probeState.checks = new InstanceReport.Checks(
                probeState.checks.count(),
                probeState.checks.failed(),
                probeState.checks.streak(),
                "its checks have gone silent",
                null,
                null);
        probeState.passedThisRound = false;
        return service.with(instance.after(InstanceLifecycle.Event.CHECK_OVERDUE));
    }

    /** Whether all that serve have passed a check since this was last true. */
    public boolean takeRound(Service service) {
        List<LastProbeState> all =
                service.serving().stream().map(this::probeStateOf).toList();
        boolean complete = !all.isEmpty() && all.stream().allMatch(probeState -> probeState.passedThisRound);
        if (complete) {
            all.forEach(probeState -> probeState.passedThisRound = false);
        }
        return complete;
    }

    public String noteOn(ServiceInstance instance) {
        return instance.leaving() ? "" : bounded(probeStateOf(instance).checks.note());
    }

    public void forget(WorkId ended) {
        probeStates.remove(ended);
    }

    private LastProbeState probeStateOf(ServiceInstance instance) {
        return probeStates.computeIfAbsent(instance.work(), work -> new LastProbeState());
    }

    private static InstanceSpec specOf(Work instance) {
        return instance.spec().as(InstanceWorkload.class).orElseThrow().spec();
    }

    private static String bounded(String note) {
        return Texts.oneLine(Texts.start(note, MAX_NOTE_LENGTH));
    }
}
