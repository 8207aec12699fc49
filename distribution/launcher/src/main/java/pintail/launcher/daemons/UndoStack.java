package pintail.launcher.daemons;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import pintail.cli.shell.Terminal;
import pintail.client.Failure;

/** The steps that take back what a command has done so far, newest first. */
final class UndoStack {
    interface Step {
        void run() throws IOException;
    }

    private final Deque<Step> steps = new ArrayDeque<>();

    void add(Step step) {
        steps.push(step);
    }

    /** A step that fails is reported, and does not keep the others from running. */
    void run(Terminal terminal) {
        while (!steps.isEmpty()) {
            try {
                steps.pop().run();
            } catch (IOException | RuntimeException problem) {
                terminal.warn("while undoing the start: " + Failure.of(problem).getMessage());
            }
        }
    }
}
