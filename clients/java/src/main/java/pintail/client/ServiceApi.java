package pintail.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceId;
import pintail.protocol.service.ServiceName;
import pintail.protocol.text.Refusal;
import tools.jackson.databind.node.ObjectNode;

/** The routes under {@code /api/v1/services}. */
public record ServiceApi(Api api) {
    public static ServiceApi of(ClientContext context) {
        return new ServiceApi(Api.of(context));
    }

    public List<ServiceView> list() {
        return api.list(Request.get("/services"), ServiceView[].class, Integer.MAX_VALUE)
                .entries();
    }

    public ServiceView register(ObjectNode options) {
        return view(Request.create("/services", options));
    }

    public ServiceView find(String nameOrId) {
        return view(Request.get(path(nameOrId)));
    }

    /**
     * Answers as soon as the service is available and not rolling, or has no reason to become so; else after the wait.
     */
    public ServiceView await(ServiceId id, Duration wait) {
        return view(Request.get("/services/" + id).with("wait", Math.max(1, wait.toMillis()) + "ms"));
    }

    public ServiceView modify(String nameOrId, ObjectNode options) {
        return view(Request.patch(path(nameOrId), options));
    }

    /** With {@code instances}, adds that many. */
    public ServiceView start(String nameOrId, @Nullable Integer instances) {
        return view(order(nameOrId, "start").with("instances", instances));
    }

    /** With {@code instances}, stops only that many. */
    public ServiceView stop(String nameOrId, @Nullable Integer instances) {
        return view(order(nameOrId, "stop").with("instances", instances));
    }

    public ServiceView enable(String nameOrId) {
        return view(order(nameOrId, "enable"));
    }

    public ServiceView disable(String nameOrId) {
        return view(order(nameOrId, "disable"));
    }

    public ServiceView unregister(String nameOrId) {
        return view(Request.delete(path(nameOrId)));
    }

    private Request order(String nameOrId, String verb) {
        return Request.post(path(nameOrId) + "/" + verb, Map.of());
    }

    private String path(String nameOrId) {
        if (nameOrId.matches("\\d{1,18}")) {
            return "/services/" + nameOrId;
        }
        ServiceName name = new ServiceName(nameOrId);
        if (!nameOrId.contains(":")) {
            return "/services/" + name;
        }
        // An endpoint may hold characters that no path can carry.
        return list().stream()
                .filter(service -> service.name().equals(name))
                .map(service -> "/services/" + service.id())
                .findFirst()
                .orElseThrow(() -> new Refusal(Refusal.Code.NOT_FOUND, "there is no service " + name));
    }

    private ServiceView view(Request request) {
        return api.send(request).as(ServiceView.class);
    }
}
