package pintail.protocol.provision;

import org.jspecify.annotations.Nullable;
import pintail.protocol.Required;

/**
 * The body of {@code POST /api/v1/provision/hosts}. Only the MAC is needed.
 *
 * @param basename the start of its name, by default its appliance
 * @param baseAddress where the search for a free address starts, by default just below the broadcast address
 * @param step from one address of that search to the next, by default -1
 * @param replace a host whose name, place, address and attributes the MAC takes over
 */
public record HostOrder(
        @Required @Nullable String mac,
        @Nullable String appliance,
        @Nullable String basename,
        @Nullable Integer cabinet,
        @Nullable Integer rank,
        @Nullable String name,
        @Nullable String address,
        @Nullable String baseAddress,
        @Nullable Integer step,
        @Nullable String arch,
        @Nullable BootAction boot,
        @Nullable String replace) {}
