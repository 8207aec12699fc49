package pintail.jobdriver.sidecar;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A health check that passes while the program runs. The first waits out the time in which a wrong command line would
 * end it.
 */
record AliveProbe(MonitoredInstance instance) implements Probe {
    private static final Duration MIN_UPTIME = Duration.ofSeconds(1);

    @Override
    public ProbeResult check() throws InterruptedException {
        Process program = instance.program();
        if (program == null) {
            return ProbeResult.failed("a service that runs elsewhere needs a check command or a check URL");
        }
        return program.waitFor(MIN_UPTIME.minus(instance.age()).toNanos(), TimeUnit.NANOSECONDS)
                ? ProbeResult.failed("the program exited with code " + program.exitValue())
                : ProbeResult.PASSED;
    }
}
