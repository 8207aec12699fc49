package pintail.frameworks.mesos;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import pintail.frameworks.Frameworks;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.Work;
import pintail.protocol.UserName;
import pintail.protocol.options.Options;
import pintail.protocol.text.Refusal;
import tools.jackson.databind.JsonNode;

/** Mesos' scheduler API for the threads of requests: reads each call, checks its caller, and hands it to the writer. */
public final class MesosMaster {
    public static final String STREAM_ID = "Mesos-Stream-Id";
    static final int MAX_STREAMS = 100;

    private final Set<EventStream> streams = new HashSet<>();
    private final Frameworks frameworks;
    private final MesosPlugin plugin;
    private final MapIndex published;
    private final BiFunction<UserName, Options, Work> drafts;

    /** {@code drafts} gives the work for a new framework, or refuses it. */
    public MesosMaster(
            Frameworks frameworks, MesosPlugin plugin, MapIndex published, BiFunction<UserName, Options, Work> drafts) {
        this.frameworks = frameworks;
        this.plugin = plugin;
        this.published = published;
        this.drafts = drafts;
    }

    public static boolean isSubscription(JsonNode call) {
        return new JsonCursor("", call).get("type").name().equals("SUBSCRIBE");
    }

    /** The caller closes the stream. {@code parameters} stand for labels, for clients that cannot send those. */
    public EventStream subscribe(Caller caller, JsonNode call, Map<String, String> parameters) {
        Subscription subscription = Subscription.read(
                new JsonCursor("", call),
                parameters,
                caller.user(),
                published.policy().classes());
        FrameworkId id = subscription.id();
        EventStream stream = open();
        try {
            if (id == null) {
                Work draft = drafts.apply(caller.user(), subscription.options());
                frameworks.run(context -> plugin.subscribe(context, draft, subscription, stream));
            } else {
                requireOwner(caller, id);
                frameworks.run(context -> plugin.subscribeAgain(context, id, subscription, stream));
            }
            return stream;
        } catch (RuntimeException failure) {
            stream.close();
            throw failure;
        }
    }

    /** Returns once the call's effects are durable. */
    public void call(Caller caller, JsonNode json, @Nullable String streamId) {
        JsonCursor body = new JsonCursor("", json);
        FrameworkId id = new FrameworkId(body.get("framework_id").id());
        requireOwner(caller, id);
        if (streamId == null) {
            throw Refusal.invalid("every call but SUBSCRIBE needs the header " + STREAM_ID);
        }
        MesosCall call = CallReader.read(body, id, caller.user());
        frameworks.run(context -> plugin.handle(id, streamId, call));
    }

    private void requireOwner(Caller caller, FrameworkId id) {
        id.workIn(published).ifPresent(work -> caller.requireOwner(work, "schedule for"));
    }

    private synchronized EventStream open() {
        if (streams.size() >= MAX_STREAMS) {
            throw Refusal.unavailable("the head already has " + MAX_STREAMS + " subscribed frameworks");
        }
        EventStream stream = new EventStream(this::closed);
        streams.add(stream);
        return stream;
    }

    private synchronized void closed(EventStream stream) {
        streams.remove(stream);
    }

    /** Ends every stream, and leaves their frameworks to the next head. */
    public synchronized void stop() {
        plugin.stop();
        streams.forEach(EventStream::end);
    }
}
