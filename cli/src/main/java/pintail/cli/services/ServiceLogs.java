package pintail.cli.services;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import pintail.cli.shell.Exit;
import pintail.cli.shell.Invoker;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Syntax;
import pintail.cli.syntax.Verb;
import pintail.cli.work.LogReader;
import pintail.cli.work.LogsCommand;
import pintail.client.Deadline;
import pintail.client.Failure;
import pintail.client.ServiceApi;
import pintail.client.WorkApi;
import pintail.protocol.WorkId;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceState;

/** Prints the logs of a service's instances. */
final class ServiceLogs {
    private static final Option<Boolean> FOLLOW = Option.flag(
                    "--follow", "Keep printing, from new instances too, until the service has stopped")
            .alias("-f");
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final ServiceApi services;
    private final WorkApi works;
    private final LogReader.Sink sink;
    private final Map<WorkId, LogReader> readers = new LinkedHashMap<>();

    private ServiceLogs(ServiceApi services, LogReader.Sink sink) {
        this.services = services;
        this.works = new WorkApi(services.api());
        this.sink = sink;
    }

    static Verb verb() {
        return new Verb(
                "logs",
                "Print the logs of a service's instances, or of its last one if none runs",
                new Syntax(ServiceCommand.NAME, List.of(FOLLOW, Option.JSON), """
                ducc service logs web --follow

                For an earlier instance, find its id in `ducc list` and use `ducc logs`.
                """),
                ServiceLogs::run);
    }

    private static int run(Arguments arguments, Invoker caller) {
        ServiceApi services = ServiceApi.of(caller);
        ServiceView service = services.find(arguments.id());
        LogReader.Sink sink = LogsCommand.namingFiles(arguments, caller.terminal());
        ServiceLogs logs = new ServiceLogs(services, sink);
        if (arguments.has(FOLLOW)) {
            logs.follow(service);
        } else {
            logs.print(service);
        }
        sink.finish();
        return Exit.OK;
    }

    private void print(ServiceView service) {
        List<WorkId> instances = withLogs(service);
        if (instances.isEmpty()) {
            throw Failure.failed("no instance has logs yet: " + ServiceText.summary(service));
        }
        instances.forEach(instance -> reader(instance).drain(instance));
    }

    private void follow(ServiceView start) {
        services.api().waitThroughRestarts(Deadline.never());
        ServiceView service = start;
        while (true) {
            List<WorkId> current = new ArrayList<>(withLogs(service));
            // It may have come and gone between two polls.
            if (service.replicas().lastEnded() != null
                    && !service.replicas().lastEnded().equals(start.replicas().lastEnded())) {
                current.add(service.replicas().lastEnded());
            }
            current.forEach(this::reader);
            // One that has gone is read a last time.
            readers.forEach((instance, reader) -> reader.drainIfAvailable(instance));
            readers.keySet().retainAll(current);
            if (service.state() == ServiceState.Stopped
                    && (service.replicas().wanted() == 0 || !service.control().enabled())) {
                return;
            }
            Deadline.pause(PAUSE);
            service = services.find(service.id().toString());
        }
    }

    private LogReader reader(WorkId instance) {
        return readers.computeIfAbsent(instance, unused -> new LogReader(works, sink));
    }

    private static List<WorkId> withLogs(ServiceView service) {
        List<WorkId> placed = service.replicas().instances().stream()
                .filter(instance -> instance.node() != null)
                .map(ServiceView.Instance::work)
                .toList();
        return placed.isEmpty()
                ? Stream.ofNullable(service.replicas().lastEnded()).toList()
                : placed;
    }
}
