package pintail.jobdriver.keeper;

import pintail.protocol.service.Check;

/** One way to find out an instance's health. */
interface Probe {
    /** The most of a check's output that is kept. */
    int MOST_BYTES = 64 * 1024;

    /** Returns within about the check's timeout, whatever the other side does. Refuses if it can never pass. */
    Verdict check() throws InterruptedException;

    static Probe of(Check check, Instance instance) {
        if (check.probe() instanceof Check.Command command) {
            return new CommandProbe(instance.launcher(), instance.fill(command.text()), check.timeout());
        }
        if (check.probe() instanceof Check.Url url) {
            return new UrlProbe(instance.fill(url.text()), check.timeout());
        }
        return new AliveProbe(instance);
    }
}
