package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.NodeName;
import pintail.protocol.api.ClassesView;
import pintail.system.support.OnSharedCluster;

class ClassesIT extends OnSharedCluster {
    private static final String SITE = """
            Nodepool all { }
            Nodepool second { nodefile second.nodes; parent all }
            Class normal { policy FAIR_SHARE; nodepool all; default true; cap 5 }
            Class fixed { policy FIXED_SHARE; nodepool all; default true }
            Class aside fixed { nodepool second }
            """;

    private ClassesView status() {
        return api.get("/api/v1/classes/status", ClassesView.class);
    }

    @AfterEach
    void returnToTheBuiltInClasses() throws IOException {
        Files.deleteIfExists(sandbox.state().resolve("ducc.classes"));
        Files.deleteIfExists(sandbox.state().resolve("second.nodes"));
        assertThat(api.send("POST", "/api/v1/classes/reload", "").statusCode()).isEqualTo(200);
        assertThat(status().source()).isEqualTo("built in");
    }

    @Test
    void aSavedFileTakesEffectAndABadOneChangesNothing() throws IOException {
        NodeName second = api.nodes().get(1).name();
        Files.writeString(sandbox.state().resolve("second.nodes"), second + "\r\n");
        Files.writeString(sandbox.state().resolve("ducc.classes"), SITE);

        ClassesView loaded = await().until(this::status, view -> view.classes().size() == 3);

        assertThat(loaded.ignored()).containsExactly("ducc.classes line 3: cap");
        assertThat(api.get("/api/v1/classes", ClassesView.Entry[].class))
                .extracting(ClassesView.Entry::name, ClassesView.Entry::isDefault)
                .containsExactly(tuple("aside", false), tuple("fixed", true), tuple("normal", true));
        assertThat(me.ducc("run --class aside -- printenv DUCC_NODENAME")
                        .succeeded()
                        .out())
                .isEqualTo(second + "\n");

        Files.writeString(sandbox.state().resolve("ducc.classes"), SITE + "Class late normal { wieght 5 }");
        HttpResponse<String> refused = api.send("POST", "/api/v1/classes/reload", "");

        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.body()).contains("ducc.classes line 6", "wieght");
        assertThat(status().error()).contains("line 6");
        assertThat(status().classes()).isEqualTo(loaded.classes());
    }
}
