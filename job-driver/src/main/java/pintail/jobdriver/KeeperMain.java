package pintail.jobdriver;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.keeper.Keeper;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.service.InstanceStartupConfig;
import pintail.transport.daemon.LaunchMechanism;

/** The keeper of a service's instance. It reads an {@link InstanceStartupConfig} from its stdin, and exits as its program does. */
public final class KeeperMain {
    private @Nullable Keeper keeper;

    private KeeperMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        LaunchMechanism.avoidHelper();
        Lifetime.haltIfAThreadFails();
        KeeperMain life = new KeeperMain();
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> life.terminate(main), "terminate"));
        Keeper keeper = life.start(Lifetime.readBrief(InstanceStartupConfig.class));
        Lifetime.halt(keeper.awaitExit(), keeper::close);
    }

    private synchronized Keeper start(InstanceStartupConfig brief) {
        keeper = new Keeper(brief, new ProcessLog(System.err));
        return keeper;
    }

    /** Holds the JVM until the main thread halts it with the program's code. */
    private void terminate(Thread main) {
        synchronized (this) {
            if (keeper == null) {
                Runtime.getRuntime().halt(0);
            } else {
                keeper.stop();
            }
        }
        try {
            main.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
