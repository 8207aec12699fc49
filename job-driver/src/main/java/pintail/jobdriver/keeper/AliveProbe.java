package pintail.jobdriver.keeper;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Passes while the program lives. The first check waits out the time in which a wrong command line would end it. */
record AliveProbe(Instance instance) implements Probe {
    private static final Duration PROBATION = Duration.ofSeconds(1);

    @Override
    public Verdict check() throws InterruptedException {
        Process program = instance.program();
        if (program == null) {
            return Verdict.failed("a service that runs elsewhere needs a check command or a check URL");
        }
        return program.waitFor(PROBATION.minus(instance.age()).toNanos(), TimeUnit.NANOSECONDS)
                ? Verdict.failed("the program exited with code " + program.exitValue())
                : Verdict.PASSED;
    }
}
