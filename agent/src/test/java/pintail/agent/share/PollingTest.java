package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import pintail.protocol.ShareId;
import pintail.protocol.daemon.Enforcement;
import pintail.protocol.state.Setting;

class PollingTest extends EnforcementContract {
    @Override
    boolean cgroups() {
        return false;
    }

    @Test
    void saysWhyItPolls() {
        assertThat(enforcer.kind()).isEqualTo(Enforcement.POLLING);
        assertThat(enforcer.note()).contains(Setting.CGROUPS.key());
    }

    @Test
    void pagesThatForksShareAreCountedOnce() {
        ShareId id = begin(command("bash", "-c", """
                printf -v big %16000000s
                for i in 1 2 3 4 5 6 7 8; do (sleep 600; :) & echo $! >>pids; done
                wait""").limits(128, 1000, 64));
        pidsIn("pids", 8);

        await().during(Duration.ofSeconds(1)).until(() -> status(id).end() == null);
    }
}
