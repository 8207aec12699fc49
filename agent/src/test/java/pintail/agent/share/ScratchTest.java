package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;
import static pintail.agent.Fixtures.NODE;
import static pintail.agent.Fixtures.self;
import static pintail.agent.Fixtures.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.agent.Draft;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.units.Sizes;

class ScratchTest extends NodeFixture {
    @Override
    boolean cgroups() {
        return false;
    }

    private Path scratchOf(ShareId share) {
        ShareStatus status = started(share);
        return Path.of(
                soon().until(() -> log(status), text -> text.endsWith("\n")).strip());
    }

    @Test
    void aShareGetsAnEmptyPrivateFolderThatGoesWithIt() throws IOException {
        UserName user = self().equals(UserName.ROOT) ? new UserName("nobody") : self();
        Path kept = Files.writeString(home.resolve("kept"), "");

        ShareStatus status = run(sh("""
                echo "$DUCC_SCRATCH"; echo "$TMPDIR"; stat -c '%U %a' "$TMPDIR"; ls -A "$TMPDIR"
                ln -s "$PWD" "$TMPDIR/link"; cd "$TMPDIR"; mkdir -p a/b; touch a/b/c; chmod 0 a/b a .
                """).user(user).disk(Sizes.MIB));

        List<String> lines = log(status).lines().toList();
        assertThat(lines).containsExactly(lines.get(0), lines.get(0), user + " 700");
        assertThat(Path.of(lines.get(0))).isAbsolute().doesNotExist();
        assertThat(kept).exists();
    }

    @Test
    void theUsersOwnTmpdirStands() {
        Draft draft = sh("echo $TMPDIR; test -d \"$DUCC_SCRATCH\" && echo made")
                .environment(Map.of("PATH", "/usr/bin:/bin", "TMPDIR", "/mine"));

        assertThat(log(run(draft.disk(1)))).isEqualTo("/mine\nmade\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theNextAgentOrASweepRemovesIt(boolean sweep) throws Exception {
        ShareId share = begin(sh("echo $DUCC_SCRATCH; exec sleep 600").disk(1));
        Path scratch = scratchOf(share);
        detach();
        assertThat(scratch).isDirectory();

        if (sweep) {
            Shares.sweep(NODE, new ShareStore(folder), runners, Duration.ofMinutes(1));
            assertThat(scratch).doesNotExist();
        }
        openShares(self());
        shares.stop(share, new ShareOrder.Stop(ShareOrder.StopMode.TERMINATE, Duration.ZERO));

        soon().until(() -> !Files.exists(scratch));
    }
}
