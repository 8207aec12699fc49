package pintail.servicesmanager.registry;

/** Why a service is disabled. It gets no new instance until it is enabled or started. */
public record DisabledReason(Kind kind, Cause cause) {
    public enum Kind {
        /** By hand. Its instances stay. */
        DISABLED,
        /** By hand, along with its instances. */
        STOPPED,
        /** By its failures. Its other instances stay. */
        FAILED
    }
}
