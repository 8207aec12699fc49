package pintail.cli.shell;

import java.util.concurrent.atomic.AtomicBoolean;

/** Something to do if Ctrl-C, SIGTERM or a hang-up ends the command before {@link #disarm} is called. */
public final class OnInterrupt {
    private final AtomicBoolean armed = new AtomicBoolean(true);

    public OnInterrupt(Runnable action) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (armed.get()) {
                action.run();
            }
        }));
    }

    public void disarm() {
        armed.set(false);
    }
}
