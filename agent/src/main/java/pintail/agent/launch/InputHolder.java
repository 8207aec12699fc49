package pintail.agent.launch;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.agent.enforce.SupervisorCgroup;
import pintail.transport.process.ProcessId;
import pintail.transport.process.ProcessStat;

/**
 * A process that only keeps an attached program's stdin open. When an agent stops, the program thus waits for the next
 * one, where it would otherwise see a false end of its input.
 */
final class InputHolder {
    /** The pipe moves to descriptor 3, since tail ends when its stdout has no reader. */
    private static final String HOLD = "exec tail --pid=\"$1\" -f /dev/null 3>&1 >/dev/null";

    private InputHolder() {}

    /** The supervisor must not have been released yet, since it then gives up its stdin. The holder ends with it. */
    static ProcessId start(long supervisor, SupervisorCgroup supervisorCgroup) throws IOException {
        Process holder = Privileges.detached(List.of("/bin/sh", "-c", HOLD, "holder", Long.toString(supervisor)))
                .redirectInput(new File("/dev/null"))
                .redirectOutput(new File("/proc/" + supervisor + "/fd/0"))
                .start();
        supervisorCgroup.admit(holder.pid());
        return ProcessStat.of(holder.pid()).map(ProcessStat::id).orElse(ProcessId.UNKNOWN);
    }

    /** Another way into the holder's pipe, or null if the holder has gone. */
    static @Nullable OutputStream reopen(ProcessId holder) {
        if (!holder.alive()) {
            return null;
        }
        try {
            return new FileOutputStream("/proc/" + holder.pid() + "/fd/3", true);
        } catch (FileNotFoundException gone) {
            return null;
        }
    }
}
