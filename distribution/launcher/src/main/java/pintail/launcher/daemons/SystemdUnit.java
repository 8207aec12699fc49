package pintail.launcher.daemons;

import java.util.Locale;

/** The systemd units in the installation's {@code systemd} folder. */
enum SystemdUnit {
    HEAD,
    BROKER,
    AGENT,
    /** Holds the shares, so that they outlive the agent's unit. */
    SHARES;

    @Override
    public String toString() {
        return "ducc-" + name().toLowerCase(Locale.ROOT) + ".service";
    }
}
