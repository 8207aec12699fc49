package pintail.client;

import java.util.List;
import pintail.protocol.PoolPath;
import pintail.protocol.api.PoolChange;
import pintail.protocol.api.PoolImport;
import pintail.protocol.api.PoolView;

/** The routes under {@code /api/v1/pools}. */
public record PoolApi(Api api) {
    public static PoolApi of(ClientContext context) {
        return new PoolApi(Api.of(context));
    }

    public List<PoolView> list() {
        return api.list(Request.get("/pools"), PoolView[].class, Integer.MAX_VALUE)
                .entries();
    }

    public PoolView get(PoolPath path) {
        return api.send(Request.get("/pools/" + path.toUrl())).as(PoolView.class);
    }

    public PoolView create(PoolChange change) {
        return api.send(Request.post("/pools", change)).as(PoolView.class);
    }

    public PoolView set(PoolPath path, PoolChange change) {
        return api.send(Request.patch("/pools/" + path.toUrl(), change)).as(PoolView.class);
    }

    public void delete(PoolPath path) {
        api.send(Request.delete("/pools/" + path.toUrl()));
    }

    public PoolImport.Report importQueues(PoolImport request) {
        return api.send(Request.post("/pools/import", request)).as(PoolImport.Report.class);
    }
}
