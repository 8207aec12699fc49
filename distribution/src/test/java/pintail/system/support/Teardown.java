package pintail.system.support;

import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what a test has made, the newest first, and all of it even if some fails to close. */
public final class Teardown implements AutoCloseable {
    private final Deque<AutoCloseable> made = new ArrayDeque<>();

    public <T extends AutoCloseable> T add(T thing) {
        made.push(thing);
        return thing;
    }

    @Override
    public void close() throws Exception {
        if (!made.isEmpty()) {
            AutoCloseable oldest = made.removeLast();
            try (oldest) {
                close();
            }
        }
    }
}
