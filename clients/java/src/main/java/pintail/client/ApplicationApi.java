package pintail.client;

import java.util.Map;
import java.util.UUID;
import pintail.protocol.applications.ApplicationId;
import pintail.protocol.applications.ApplicationRequest;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.NewApplication;

/** The routes under {@code /api/v1/applications}. */
public record ApplicationApi(Api api) {
    public Api.Listing<ApplicationView> list(boolean all, int maxEntries) {
        return api.list(Request.get("/applications").with("all", all), ApplicationView[].class, maxEntries);
    }

    public ApplicationView submit(ApplicationRequest request) {
        ApplicationId id = api.send(Request.create("/applications", Map.of()))
                .as(NewApplication.class)
                .id();
        // The key only tells Api that the request may be repeated: the id makes it so.
        return api.send(new Request("PUT", "/applications/" + id, request, UUID.randomUUID(), false))
                .as(ApplicationView.class);
    }
}
