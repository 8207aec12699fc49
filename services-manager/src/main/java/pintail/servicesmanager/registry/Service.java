package pintail.servicesmanager.registry;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.service.ServiceId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.StartMode;

/**
 * A registered service, as it is stored.
 *
 * @param instances by number, and of two with one number the older first
 * @param disturbances how often a passing instance has failed a check or left
 * @param lastEnded the instance that ended last
 */
public record Service(
        ServiceId id,
        ServiceName name,
        UserName owner,
        Rules rules,
        Revisions revisions,
        Switches switches,
        Failures failures,
        List<Instance> instances,
        long disturbances,
        @Nullable WorkId lastEnded) {

    public static Service registered(ServiceId id, ServiceName name, UserName owner, Rules rules, Revisions revisions) {
        return new Service(id, name, owner, rules, revisions, Switches.NEW, Failures.NONE, List.of(), 0, null);
    }

    public Blueprint blueprint() {
        return revisions.current();
    }

    public String title() {
        return "service " + name;
    }

    /** A start by hand holds an on-demand service up, as in DUCC. */
    public StartMode mode() {
        return rules.mode() == StartMode.ON_DEMAND && switches.started() ? StartMode.MANUAL : rules.mode();
    }

    /** Whether only one instance with a number may run at a time. A ping-only service has no program to double. */
    public boolean exclusive() {
        return !rules.startFirst() && !blueprint().instance().pingOnly();
    }

    public int wanted() {
        boolean up = switch (mode()) {
            case AUTOSTART -> true;
            case ON_DEMAND -> switches.awake();
            case MANUAL -> switches.started();
        };
        return up && !switches.banned(Ban.Kind.STOPPED)
                ? requireNonNullElse(switches.count(), rules.size().instances())
                : 0;
    }

    public Optional<Instance> instance(WorkId work) {
        return instances.stream()
                .filter(instance -> instance.work().equals(work))
                .findFirst();
    }

    public List<Instance> serving() {
        return instances.stream().filter(Instance::serving).toList();
    }

    public Service with(Rules changed) {
        return new Service(id, name, owner, changed, revisions, switches, failures, instances, disturbances, lastEnded);
    }

    public Service with(Revisions changed) {
        return new Service(id, name, owner, rules, changed, switches, failures, instances, disturbances, lastEnded);
    }

    public Service with(Switches changed) {
        return new Service(id, name, owner, rules, revisions, changed, failures, instances, disturbances, lastEnded);
    }

    public Service with(Failures changed) {
        return new Service(id, name, owner, rules, revisions, switches, changed, instances, disturbances, lastEnded);
    }

    /** Adds the instance, or puts it in place of its older self. */
    public Service with(Instance changed) {
        boolean disturbed = instance(changed.work())
                .filter(before -> before.condition() == Instance.Condition.PASSING)
                .filter(before ->
                        changed.condition() != before.condition() || changed.failedChecks() != before.failedChecks())
                .isPresent();
        List<Instance> all = Stream.concat(without(changed).instances.stream(), Stream.of(changed))
                .sorted(Comparator.comparing(Instance::number).thenComparing(Instance::work))
                .toList();
        return new Service(
                id,
                name,
                owner,
                rules,
                revisions,
                switches,
                failures,
                all,
                disturbances + (disturbed ? 1 : 0),
                lastEnded);
    }

    public Service without(Instance gone) {
        List<Instance> rest = instances.stream()
                .filter(instance -> !instance.work().equals(gone.work()))
                .toList();
        return new Service(id, name, owner, rules, revisions, switches, failures, rest, disturbances, gone.work());
    }
}
