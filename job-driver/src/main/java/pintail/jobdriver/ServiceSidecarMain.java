package pintail.jobdriver;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pintail.jobdriver.sidecar.ServiceSidecar;
import pintail.jobdriver.text.ProcessLog;
import pintail.protocol.service.InstanceStartupConfig;
import pintail.transport.daemon.LaunchMechanism;

/**
 * The main class of a service instance's sidecar. It reads an {@link InstanceStartupConfig} from its stdin, and exits
 * as its program does.
 */
public final class ServiceSidecarMain {
    private @Nullable ServiceSidecar sidecar;

    private ServiceSidecarMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        LaunchMechanism.avoidHelper();
        ProcessMainLoop.haltIfAThreadFails();
        ServiceSidecarMain life = new ServiceSidecarMain();
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> life.terminate(main), "terminate"));
        ServiceSidecar sidecar = life.start(ProcessMainLoop.readStartupConfig(InstanceStartupConfig.class));
        ProcessMainLoop.halt(sidecar.awaitExit(), sidecar::close);
    }

    private synchronized ServiceSidecar start(InstanceStartupConfig config) {
        sidecar = new ServiceSidecar(config, new ProcessLog(System.err));
        return sidecar;
    }

    /** Holds the JVM until the main thread halts it with the program's code. */
    private void terminate(Thread main) {
        synchronized (this) {
            if (sidecar == null) {
                Runtime.getRuntime().halt(0);
            } else {
                sidecar.stop();
            }
        }
        try {
            main.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
