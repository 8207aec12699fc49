package pintail.orchestrator.validation;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.protocol.HostPort;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.service.Check;
import pintail.protocol.service.InstanceSpec;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Program;

/** Checks the options that say how a service's instance is checked, and where one is that runs elsewhere. */
final class InstanceSpecs {
    /** A share that runs only checks. */
    static final Options PING_ONLY_SIZES =
            Options.NONE.with(WorkOption.MEMORY, "128M").with(WorkOption.CPUS, "0.05");

    private static final HostPort SOME_ADDRESS = new HostPort("localhost", 1);
    private static final Map<String, Integer> DEFAULT_PORTS = Map.of("http", 80, "https", 443, "tcp", -1);

    private InstanceSpecs() {}

    static InstanceSpec read(Options options, @Nullable Program program) {
        Check.Probe probe = probe(options);
        Check check = new Check(
                probe,
                options.duration(WorkOption.CHECK_INTERVAL),
                options.duration(WorkOption.CHECK_TIMEOUT),
                options.count(WorkOption.CHECK_FAILURES));
        if (program != null) {
            options.forbid(WorkOption.ADDRESS, "is for a ping-only service, which has no command");
            return new InstanceSpec(program, null, check, null);
        }
        if (probe instanceof Check.Alive) {
            throw Refusal.invalid("give a command to run, or a check for a service that runs elsewhere");
        }
        return new InstanceSpec(null, addressElsewhere(options, probe), check, null);
    }

    private static Check.Probe probe(Options options) {
        List<Check.Probe> probes = new ArrayList<>();
        options.text(WorkOption.CHECK_COMMAND).map(Check.Command::new).ifPresent(probes::add);
        options.parsed(WorkOption.CHECK_URL, InstanceSpecs::url).ifPresent(probes::add);
        if (options.flag(WorkOption.CHECK_TCP)) {
            probes.add(new Check.Url("tcp://" + HostPort.HOST_PLACEHOLDER + ":" + HostPort.PORT_PLACEHOLDER));
        }
        PingerSpecs.read(options).ifPresent(probes::add);
        if (probes.size() > 1) {
            throw Refusal.invalid("give only one of check_command, check_url, check_tcp and ping_class");
        }
        return probes.isEmpty() ? new Check.Alive() : probes.get(0);
    }

    private static Check.Url url(String text) {
        var unused = target(SOME_ADDRESS.fill(text.strip()), text);
        return new Check.Url(text.strip());
    }

    private static HostPort target(String url, String asGiven) {
        String hint = "'" + asGiven
                + "' is not a URL to check: write it like http://localhost:{port}/health or tcp://db:5432";
        try {
            URI uri = new URI(url);
            Integer defaultPort = DEFAULT_PORTS.get(requireNonNullElse(uri.getScheme(), ""));
            if (defaultPort == null || uri.getHost() == null || Math.max(uri.getPort(), defaultPort) < 0) {
                throw Refusal.invalid(hint);
            }
            return HostPort.parse(uri.getHost() + ":" + (uri.getPort() < 0 ? defaultPort : uri.getPort()));
        } catch (URISyntaxException malformed) {
            throw Refusal.invalid(hint);
        }
    }

    private static @Nullable HostPort addressElsewhere(Options options, Check.Probe probe) {
        Optional<HostPort> given = options.parsed(WorkOption.ADDRESS, HostPort::parse);
        if (given.isPresent()) {
            return given.get();
        }
        String text = probe instanceof Check.Url url
                ? url.text()
                : probe instanceof Check.Pinger pinger
                        ? requireNonNullElse(pinger.arguments(), "")
                        : ((Check.Command) probe).text();
        if (!SOME_ADDRESS.fill(text).equals(text)) {
            throw Refusal.invalid(
                    "the check needs a host and a port: give a command to run, or the address of a service that runs elsewhere");
        }
        return probe instanceof Check.Url ? target(text, text) : null;
    }
}
