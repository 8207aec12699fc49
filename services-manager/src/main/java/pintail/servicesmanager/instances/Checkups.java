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
import pintail.orchestrator.map.OrMap;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.Texts;
import pintail.protocol.WorkId;
import pintail.protocol.api.Wait;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Durations;
import pintail.protocol.work.WorkState;
import pintail.servicesmanager.registry.Cause;
import pintail.servicesmanager.registry.Instance;
import pintail.servicesmanager.registry.Rules;
import pintail.servicesmanager.registry.Service;

/** Judges instances by their checks and by their silence. */
public final class Checkups {
    public static final Duration TICK = Duration.ofSeconds(1);

    private static final Duration DELIVERY_GRACE = Duration.ofSeconds(5);

    /** A keeper runs as its user, so what it says is bounded before it is kept. */
    private static final int LONGEST_NOTE = 500;

    private final Map<WorkId, Pulse> pulses = new HashMap<>();
    private final Instances instances;
    private final Casualties casualties;
    private final Duration nodeTimeout;
    private final InstantSource clock;

    public Checkups(Instances instances, Casualties casualties, Settings settings, InstantSource clock) {
        this.instances = instances;
        this.casualties = casualties;
        this.nodeTimeout = settings.duration(Setting.NODE_TIMEOUT);
        this.clock = clock;
    }

    public Service take(OrMap map, Service before, Instance known, WorkProcess process, InstanceReport report) {
        Pulse pulse = pulseOf(known);
        InstanceReport.Checks checks = report.checks();
        if (report.launchFailure() != null) {
            return casualties.giveUp(
                    map, before, known, new Cause("could not be launched", bounded(report.launchFailure())));
        }
        if (report.lockedOut()) {
            if (known.condition() == Instance.Condition.NEW) {
                pulse.checks = checks;
                pulse.silence = Duration.ZERO;
                pulse.lockedOut = clock.instant();
            }
            return before;
        }
        if (checks.count() < pulse.checks.count()
                || (checks.count() == pulse.checks.count() && known.condition() != Instance.Condition.NEW)) {
            return before;
        }
        boolean passed = checks.count() > 0 && checks.streak() == 0;
        pulse.checks = checks;
        pulse.silence = Duration.ZERO;
        pulse.passedThisRound = passed;
        Instance.Condition condition = passed
                ? Instance.Condition.PASSING
                : known.serving() ? Instance.Condition.FAILING : Instance.Condition.INITIALIZING;
        Instance instance = new Instance(
                known.work(),
                known.number(),
                known.revision(),
                condition,
                report.address(),
                report.pid(),
                passed ? checks.failed() : known.failedChecks());
        Service service = before.with(instance);
        if (!passed) {
            pulse.ask = null;
            return failing(map, service, instance, checks);
        }
        if (known.unproven()) {
            instances.accounting().ready(map, process);
            service = service.with(service.failures().afterInitialization());
        }
        if (checks.advice() != null) {
            service = Heeding.of(service, checks.advice(), clock.instant());
        }
        pulse.ask = checks.ask() == null ? null : countAskedFor(service, checks.ask());
        return pulse.ask == null ? service : scaled(service);
    }

    /** The time to initialize is judged with a report in hand, and never by what was known before an outage. */
    private Service failing(OrMap map, Service service, Instance instance, InstanceReport.Checks checks) {
        Work work = map.get(instance.work());
        InstanceSpec spec = specOf(work);
        String note = bounded(checks.note());
        if (instance.serving()) {
            return spec.pingOnly() || checks.streak() < spec.check().failures()
                    ? service
                    : casualties.giveUp(
                            map,
                            service,
                            instance,
                            new Cause("failed " + Counts.of(checks.streak(), "check") + " in a row", note));
        }
        Instant assigned = work.status().reached(WorkState.Assigned).orElseThrow();
        boolean overdue = (!spec.pingOnly() || service.revisions().rolling())
                && isOverdue(service, Collections.max(List.of(assigned, pulseOf(instance).lockedOut)));
        return overdue
                ? casualties.giveUp(
                        map, service, instance, new Cause("passed no check " + withinItsTime(service), note))
                : service;
    }

    private boolean isOverdue(Service service, Instant since) {
        Duration limit = service.rules().limits().initializationTime();
        return limit != null && !since.plus(limit).isAfter(clock.instant());
    }

    private static String withinItsTime(Service service) {
        return "within "
                + Durations.format(requireNonNull(service.rules().limits().initializationTime()));
    }

    /** A step is taken only once the last has had its effect. */
    private static int countAskedFor(Service service, InstanceReport.Ask ask) {
        boolean settled = service.instances().size() == service.wanted()
                && service.serving().size() == service.wanted();
        long count = ask.relative() ? service.wanted() + (settled ? (long) ask.instances() : 0) : ask.instances();
        Rules.Size size = service.rules().size();
        return (int) Math.max(size.least(), Math.min(size.most(), count));
    }

    private Service scaled(Service service) {
        Rules.Size size = service.rules().size();
        int highest = service.serving().stream()
                .map(instance -> pulseOf(instance).ask)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return size.least() == size.most()
                ? service
                : service.with(service.switches().withCount(Math.min(highest, size.most())));
    }

    /** Call it every {@link #TICK} for as long as reports can arrive. */
    public Service tick(OrMap map, Service before, Predicate<WorkProcess> waitsForFiles) {
        Service service = before;
        for (Instance instance : before.instances()) {
            Work work = map.find(instance.work()).filter(Work::active).orElse(null);
            if (work == null || instance.leaving()) {
                continue;
            }
            Optional<WorkProcess> process = Instances.processOf(map, instance);
            if (process.isPresent()) {
                service = silent(map, service, instance, specOf(work).check(), waitsForFiles.test(process.get()));
            } else if (service.revisions().rolling()
                    && isOverdue(service, work.status().submitted())) {
                String why =
                        work.gateWait().map(Wait::reason).orElse(work.status().waiting());
                service = casualties.giveUp(
                        map, service, instance, Cause.of("got no share " + withinItsTime(service) + ": " + why));
            }
        }
        return service;
    }

    /**
     * Its node gets the time to be found lost first, since that costs the service nothing. One that waits for a file
     * system stops serving but is kept, since its successor would wait too.
     */
    private Service silent(OrMap map, Service service, Instance instance, Check check, boolean waitsForFiles) {
        Pulse pulse = pulseOf(instance);
        pulse.silence = pulse.silence.plus(TICK);
        Duration expiry = check.interval().plus(check.timeout()).plus(DELIVERY_GRACE);
        if (waitsForFiles) {
            pulse.silence = Collections.min(List.of(pulse.silence, expiry.plus(TICK)));
        } else if (pulse.silence.compareTo(expiry.plus(nodeTimeout)) > 0) {
            return casualties.giveUp(
                    map,
                    service,
                    instance,
                    Cause.of("gave no result of a check for " + Durations.format(expiry.plus(nodeTimeout))));
        }
        if (pulse.silence.compareTo(expiry) <= 0 || !instance.serving()) {
            return service;
        }
        pulse.checks = new InstanceReport.Checks(
                pulse.checks.count(),
                pulse.checks.failed(),
                pulse.checks.streak(),
                "its checks have gone silent",
                null);
        pulse.passedThisRound = false;
        return service.with(instance.with(Instance.Condition.FAILING));
    }

    /** Whether all that serve have passed a check since this was last true. */
    public boolean takeRound(Service service) {
        List<Pulse> all = service.serving().stream().map(this::pulseOf).toList();
        boolean complete = !all.isEmpty() && all.stream().allMatch(pulse -> pulse.passedThisRound);
        if (complete) {
            all.forEach(pulse -> pulse.passedThisRound = false);
        }
        return complete;
    }

    public String noteOn(Instance instance) {
        return instance.leaving() ? "" : bounded(pulseOf(instance).checks.note());
    }

    public void forget(WorkId ended) {
        pulses.remove(ended);
    }

    private Pulse pulseOf(Instance instance) {
        return pulses.computeIfAbsent(instance.work(), work -> new Pulse());
    }

    private static InstanceSpec specOf(Work instance) {
        return requireNonNull(instance.spec().task().instance()).spec();
    }

    private static String bounded(String note) {
        return Texts.oneLine(Texts.start(note, LONGEST_NOTE));
    }
}
