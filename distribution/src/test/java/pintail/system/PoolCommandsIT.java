package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.Comparator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.PoolPath;
import pintail.protocol.Quota;
import pintail.protocol.Resources;
import pintail.protocol.WorkId;
import pintail.protocol.api.PoolView;
import pintail.system.support.Extended;
import pintail.system.support.OnSharedCluster;

@Extended
class PoolCommandsIT extends OnSharedCluster {
    private static final String TEAM = "root.lab.batch.a/b#1";

    @AfterEach
    void deleteThePools() {
        api.send("DELETE", "/api/v1/work", "");
        Arrays.stream(api.get("/api/v1/pools", PoolView[].class))
                .map(PoolView::path)
                .filter(new PoolPath("root.lab")::contains)
                .sorted(Comparator.reverseOrder())
                .forEach(path -> assertThat(api.send("DELETE", "/api/v1/pools/" + path.toUrl(), "")
                                .statusCode())
                        .isEqualTo(204));
    }

    private PoolView show(String path) {
        return api.get("/api/v1/pools/" + new PoolPath(path).toUrl(), PoolView.class);
    }

    @Test
    void aPoolIsMadeEditedUsedAndDeleted() {
        me.ducc("env create lab --quota memory=60M").refused(1, "one driver and one process");
        me.ducc("env create lab --quota memory=4G").succeeded();
        me.ducc("pool create root.lab.batch").refused(1, "ducc env add-service");
        me.ducc("env add-service lab batch").succeeded();
        me.ducc("pool create " + TEAM + " --quota memory=2G,cpus=1 --tag team=a --validity -1")
                .succeeded();

        me.ducc("pool set root.lab --quota memory=1G --tag lost=yes").refused(1, "rule 2");
        assertThat(show("root.lab").tags()).isEmpty();
        assertThat(me.ducc("pool set " + TEAM + " --quota cpus=none --json")
                        .json(PoolView.class)
                        .quota())
                .isEqualTo(Quota.parse("memory=2G"));

        WorkId work = me.submit("run --detach --memory 64M --pool " + TEAM + " -- sleep 600");
        api.awaitRunning(work, 1);
        assertThat(show("root.lab").use().memory())
                .isEqualTo(api.work(work).spec().share().memoryBytes());
        assertThat(me.ducc("pool list").out()).containsSubsequence("root.lab.batch", TEAM, "memory=2G", "root.main");
        me.ducc("pool delete " + TEAM).refused(1, "reservation " + work);

        me.ducc("cancel " + work).succeeded();
        assertThat(show("root.lab").use()).isEqualTo(Resources.NONE);
        me.ducc("pool delete " + TEAM).succeeded();
        me.ducc("pool show " + TEAM).refused(1, "there is no pool");
    }

    @Test
    void anImportIsAllOrNothing() {
        String queues = """
                partitions:
                - queues:
                  - name: default
                    queues:
                    - {name: etl, resources: {max: {memory: 1Gi}}}
                """;
        me.write("queues.yaml", queues);
        me.write("bad.yaml", queues + "    - {name: ml, resources: {max: {vcore: 1.5}}}\n");

        me.ducc("pool import bad.yaml --env lab").refused(1, "line 6");
        assertThat(me.ducc("pool import queues.yaml --env lab --service cde --dry-run")
                        .out())
                .contains("root.lab.cde.etl");
        assertThat(api.send("GET", "/api/v1/pools/root.lab", "").statusCode()).isEqualTo(404);

        me.ducc("pool import queues.yaml --env lab --service cde").succeeded();
        assertThat(show("root.lab.cde.etl").quota()).isEqualTo(Quota.parse("memory=1G"));
    }

    @Test
    @Extended
    void aQueueForAGroupBecomesAClosedPool() {
        me.write("group.yaml", "partitions: [{queues: [{name: closed, queues: [{name: a, submitacl: ' ops'}]}]}]");

        assertThat(me.ducc("pool import group.yaml").succeeded().err()).contains("group ops");

        me.ducc("reserve --detach --pool root.closed.a").refused(1, "is not open to");
        api.send("DELETE", "/api/v1/pools/root.closed.a", "");
        api.send("DELETE", "/api/v1/pools/root.closed", "");
    }

    @Test
    void aSizeNeedsItsUnitUnlessItIsAJsonNumber() {
        String pool = "{\"path\": \"root.sized\", \"user_limits\": {\"ann\": {\"memory\": %s}}}";

        assertThat(api.send("POST", "/api/v1/pools", pool.formatted("\"2\"")).body())
                .contains("needs a unit");
        assertThat(api.send("POST", "/api/v1/pools", pool.formatted("2048")).body())
                .contains("\"memory\":2048");
        api.send("DELETE", "/api/v1/pools/root.sized", "");
    }

    @Test
    void aMistypedKeyIsRefused() {
        HttpResponse<String> answer = api.send("POST", "/api/v1/pools", "{\"path\": \"root.lab\", \"qouta\": {}}");

        assertThat(answer.statusCode()).isEqualTo(400);
        assertThat(answer.body()).contains("unknown key 'qouta'");
    }
}
