package pintail.system.support;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** For tests that each start, and may break, a cluster of their own. */
public abstract class InOwnSandbox {
    @AutoClose
    protected Sandbox sandbox;

    protected Shell me;

    @BeforeEach
    protected void makeSandbox() throws IOException {
        sandbox = new Sandbox();
        me = sandbox.shell();
    }
}
