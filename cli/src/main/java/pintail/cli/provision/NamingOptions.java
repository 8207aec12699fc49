package pintail.cli.provision;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.NodeName;
import pintail.protocol.provision.BootAction;
import pintail.protocol.provision.HostOrder;
import pintail.protocol.provision.Ipv4;
import pintail.protocol.provision.Mac;
import pintail.protocol.units.Counts;

/** The options that say what a new machine is to be called. Those of Rocks' insert-ethers are their second names. */
record NamingOptions(Arguments arguments) {
    private static final Option<String> APPLIANCE = Option.text(
                    "--appliance", "NAME", "What it is installed as (compute)")
            .alias("--membership", text -> text.toLowerCase(Locale.ROOT));
    private static final Option<String> BASENAME =
            Option.text("--basename", "NAME", "The start of its name (the appliance)");
    private static final Option<Integer> CABINET =
            number("--cabinet", "Its cabinet (0)").alias("--rack");
    private static final Option<Integer> RANK = number("--rank", "Its place in the cabinet (one above the highest)");
    private static final Option<NodeName> NAME = Option.of(
                    "--name", "NAME", "Its whole name; for one machine", NodeName::new)
            .alias("--hostname");
    private static final Option<Ipv4> ADDRESS = Option.of(
                    "--address", "IP", "Its address; for one machine", Ipv4::parse)
            .alias("--ipaddr");
    private static final Option<Ipv4> BASE = Option.of(
                    "--base-address", "IP", "The first address to try (the network's last)", Ipv4::parse)
            .alias("--baseip");
    private static final Option<Integer> STEP = Option.of(
                    "--step", "N", "From one address to the next (-1)", NamingOptions::step)
            .alias("--inc");
    private static final Option<String> ARCH = Option.text("--arch", "ARCH", "Its architecture (x86_64)");
    static final Option<NodeName> REPLACE =
            Option.of("--replace", "HOST", "Take that host's name, place, address and attributes", NodeName::new);

    static final List<Option<?>> ALL =
            List.of(APPLIANCE, BASENAME, CABINET, RANK, NAME, ADDRESS, BASE, STEP, ARCH, REPLACE);

    private static Option<Integer> number(String name, String help) {
        return Option.count(name, help, 0, 999_999);
    }

    private static int step(String text) {
        return text.startsWith("-") ? -Counts.parse(text.substring(1), 1, 65_536) : Counts.parse(text, 1, 65_536);
    }

    boolean isForOneMachine() {
        return arguments.has(NAME) || arguments.has(ADDRESS) || arguments.has(REPLACE);
    }

    /** {@code earlier} machines have been named with these options. */
    HostOrder order(Mac mac, int earlier, @Nullable BootAction boot) {
        return new HostOrder(
                mac.value(),
                given(APPLIANCE),
                given(BASENAME),
                arguments.get(CABINET).orElse(null),
                arguments.get(RANK).map(first -> first + earlier).orElse(null),
                given(NAME),
                given(ADDRESS),
                given(BASE),
                arguments.get(STEP).orElse(null),
                given(ARCH),
                boot,
                given(REPLACE));
    }

    private @Nullable String given(Option<?> option) {
        return arguments.get(option).map(Object::toString).orElse(null);
    }
}
