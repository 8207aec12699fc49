package pintail.orchestrator.publication;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pintail.orchestrator.map.Delta;
import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.map.ServiceLink;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.protocol.job.Roster;
import pintail.protocol.service.ServiceName;
import pintail.protocol.work.Role;
import pintail.transport.Address;
import pintail.transport.Messenger;

/** Tells each driver how its job's processes stand. Each roster is whole, so a lost one is mended by the next. */
public final class RosterPublisher {
    private static final int ENDED_PROCESSES_LISTED = 100;

    private final PublishedMap map;
    private final Messenger messenger;
    private long version;

    public RosterPublisher(PublishedMap map, Messenger messenger) {
        this.map = map;
        this.messenger = messenger;
    }

    public void take(Delta delta) {
        delta.touchedWork().forEach(id -> map.find(id).filter(Work::isJob).ifPresent(this::send));
    }

    private void send(Work job) {
        // Before the processes, so that none with an old address seems active under the news of new ones.
        Roster.Services services = servicesOf(job);
        List<WorkProcess> processes = map.processesOf(job.id());
        WorkProcess driver = processes.stream()
                .filter(process -> process.role() == Role.DRIVER && process.live())
                .findFirst()
                .orElse(null);
        if (driver == null || job.status().progress().reportVersion() == 0) {
            return;
        }
        List<WorkProcess> workers = processes.stream()
                .filter(process -> process.role() == Role.WORKER)
                .toList();
        // Only a crash need be named: the roster's highest number says that the others have gone.
        List<WorkProcess> crashed =
                workers.stream().filter(WorkProcess::crashed).toList();
        List<Roster.Member> members = Stream.concat(
                        crashed.stream().skip(Math.max(0, crashed.size() - ENDED_PROCESSES_LISTED)),
                        workers.stream().filter(WorkProcess::live))
                .map(process ->
                        new Roster.Member(process.id().number(), process.node(), standing(process), process.reason()))
                .toList();
        messenger.send(
                Address.roster(job.id()),
                new Roster(
                        driver.id(),
                        ++version,
                        job.status().progress().reportVersion(),
                        members,
                        job.status().lastProcess(),
                        services));
    }

    private Roster.@Nullable Services servicesOf(Work job) {
        SortedMap<ServiceName, Long> rounds = new TreeMap<>();
        job.spec().trigger().needs().forEach(service -> rounds.put(service, map.checkRoundsOf(service)));
        // Read after the rounds, so that none of them hides a disturbance that came before it.
        ServiceLink link = map.find(job.id()).orElse(job).services();
        return rounds.isEmpty() ? null : new Roster.Services(link.available(), link.disturbances(), rounds);
    }

    private static Roster.Standing standing(WorkProcess process) {
        if (process.live()) {
            return process.wanted() ? Roster.Standing.ACTIVE : Roster.Standing.LEAVING;
        }
        return Roster.Standing.CRASHED;
    }
}
