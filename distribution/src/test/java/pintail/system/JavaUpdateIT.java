package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import pintail.protocol.api.WorkView;
import pintail.system.support.Extended;
import pintail.system.support.InOwnSandbox;
import pintail.system.support.Shell;

/** Java is replaced under daemons and jobs that run. */
@Extended
class JavaUpdateIT extends InOwnSandbox {
    @Test
    void launchesGoOnAfterAnUpdateInPlaceAndAfterOneThatRemovesTheFolder() throws IOException {
        Path real = Path.of(System.getProperty("java.home"));
        // Java finds its home from where the launcher and the JVM's library are, so those must be copies.
        me.with("REAL", real.toString()).bash("""
set -e
mkdir old
cp -rL "$REAL/bin" old
cp -rs "$REAL/lib" "$REAL/conf" old
cp -L --remove-destination "$REAL/lib/server/libjvm.so" old/lib/server
cp -L --remove-destination "$REAL"/lib/{libjli.so,jspawnhelper} old/lib
ln -s old java
cp -a "$(dirname "$(command -v ducc)")/.." pintail
rm -rf pintail/cache pintail/classlists
""").succeeded();
        Shell admin = new Shell(me.folder().resolve("pintail"), me.folder(), me.environment(), me.prefix())
                .with("JAVA_HOME", me.folder().resolve("java").toString());
        admin.ducc("up --port 0 --memory 4G --cpus 2").succeeded();

        // Both what runs and what starts from now on meet a helper that refuses them.
        me.write("old/lib/jspawnhelper", "#!/bin/sh\necho 'Incorrect Java version'\nexit 1\n");
        WorkView job = me.runJob("--memory 64M --generator", "echo item", "--", "echo", "{}");
        assertThat(job.status().succeeded()).as(job.status().reason()).isTrue();

        me.with("REAL", real.toString())
                .bash("rm -r old java && ln -s \"$REAL\" java")
                .succeeded();
        assertThat(me.ducc("run --memory 64M -- echo well").succeeded().out()).isEqualTo("well\n");
        assertThat(me.runJob("--memory 64M --range 1-1 -- true").status().succeeded())
                .isTrue();
    }
}
