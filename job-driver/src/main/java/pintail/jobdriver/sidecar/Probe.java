package pintail.jobdriver.sidecar;

import pintail.protocol.service.Check;

/** One kind of health check of a service's instance. */
interface Probe {
    /** The most of a check's output that is kept. */
    int MAX_BYTES = 64 * 1024;

    /** Returns within about the check's timeout, whatever the other side does. Refuses if it can never pass. */
    ProbeResult check() throws InterruptedException;

    static Probe of(Check check, MonitoredInstance instance) {
        if (check.probe() instanceof Check.Command command) {
            return new CommandProbe(instance, instance.fill(command.text()), check.timeout());
        }
        if (check.probe() instanceof Check.Url url) {
            return new UrlProbe(instance.fill(url.text()), check.timeout());
        }
        return new AliveProbe(instance);
    }
}
