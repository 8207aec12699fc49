package pintail.uima;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.uima.ducc.cli.AServicePing;
import org.apache.uima.ducc.common.IServiceStatistics;

/** Makes a service's pinger, and calls it whenever the service's sidecar asks. It needs no UIMA. */
final class PingerAdapter {

    private static final int MAX_INFO_LENGTH = 1000;

    private final KeyValueArguments arguments;
    private final Channel channel;

    PingerAdapter(KeyValueArguments arguments, Channel channel) {
        this.arguments = arguments;
        this.channel = channel;
    }

    void run() throws Exception {
        AServicePing pinger = make(arguments.get("class"));
        channel.send(Frame.of(Frame.Kind.LOADED));
        try {
            pinger.init(arguments.find("arguments").orElse(null), arguments.get("endpoint"), registration());
        } catch (Exception | LinkageError failure) {
            throw new Fault("its init failed", failure);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(pinger::stop, "stop"));
        channel.send(Frame.of(Frame.Kind.READY));
        for (Frame request = channel.receive(); request != null; request = channel.receive()) {
            channel.send(ping(pinger, new KeyValueArguments(request.fields())));
        }
    }

    private static AServicePing make(String name) throws Fault {
        try {
            Class<?> type = Class.forName(name);
            if (!AServicePing.class.isAssignableFrom(type)) {
                throw new Fault(name + " does not extend " + AServicePing.class.getName());
            }
            return type.asSubclass(AServicePing.class).getConstructor().newInstance();
        } catch (NoSuchMethodException | IllegalAccessException | InstantiationException unfit) {
            throw new Fault(name + " must be a public, concrete class with a public constructor that takes nothing");
        } catch (ReflectiveOperationException | LinkageError failure) {
            throw new Fault("it cannot be made", failure);
        }
    }

    /** The inherited answer only repeats what the head last said, which a user may have changed since. */
    private static boolean overrides(AServicePing pinger, String method) throws NoSuchMethodException {
        return pinger.getClass().getMethod(method).getDeclaringClass() != AServicePing.class;
    }

    private Map<String, Object> registration() {
        Map<String, Object> state = new HashMap<>();
        Stream.of("monitor-rate", "failure-max", "failure-window")
                .forEach(key -> state.put(key, Integer.valueOf(arguments.get(key))));
        Stream.of("service-id", "last-use").forEach(key -> state.put(key, Long.valueOf(arguments.get(key))));
        Stream.of("do-log", "autostart-enabled").forEach(key -> state.put(key, Boolean.valueOf(arguments.get(key))));
        return state;
    }

    private static Frame ping(AServicePing pinger, KeyValueArguments census) {
        Map<String, Object> state = new HashMap<>();
        Stream.of("all-instances", "active-instances", "references")
                .forEach(key -> state.put(
                        key, census.all(key).stream().map(Long::valueOf).toArray(Long[]::new)));
        state.put("autostart-enabled", Boolean.valueOf(census.get("autostart-enabled")));
        state.put("run-failures", Integer.valueOf(census.get("run-failures")));
        try {
            pinger.setSmState(state);
            IServiceStatistics statistics = pinger.getStatistics();
            if (statistics == null) {
                return Frame.of(Frame.Kind.PONG, false, false, "getStatistics returned null", 0);
            }
            String info = Objects.toString(statistics.getInfo(), "");
            int additions = Math.max(0, pinger.getAdditions());
            Long[] deletions = pinger.getDeletions();
            return Frame.of(
                    Frame.Kind.PONG,
                    statistics.isAlive(),
                    statistics.isHealthy(),
                    info.substring(0, Math.min(info.length(), MAX_INFO_LENGTH)),
                    additions - (deletions == null ? 0 : deletions.length),
                    overrides(pinger, "isAutostart") ? String.valueOf(pinger.isAutostart()) : "",
                    pinger.getLastUse(),
                    overrides(pinger, "isExcessiveFailures") && pinger.isExcessiveFailures());
        } catch (Exception | LinkageError failure) {
            return Frame.of(Frame.Kind.PONG, false, false, "the pinger threw " + Fault.report(failure), 0);
        }
    }
}
