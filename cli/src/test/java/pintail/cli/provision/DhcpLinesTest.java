package pintail.cli.provision;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.cli.provision.DhcpLines.Discovery;
import pintail.protocol.provision.Mac;

class DhcpLinesTest {
    private static final Mac MAC = new Mac("52:54:00:ab:cd:ef");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            eth0     | Jan  5 10:00:01 head dhcpd: DHCPDISCOVER from 52:54:00:ab:cd:ef via eth0: network 10.1.0.0/16: no free leases
            eth0     | Jan  5 10:00:01 head dhcpd[812]: DHCPDISCOVER from 52:54:00:AB:CD:EF via eth0
            eth0.100 | 2026-01-05T10:00:01.5+01:00 head dhcpd[812]: DHCPDISCOVER from 52:54:00:ab:cd:ef (n1) via eth0.100
            eth0:1   | dhcpd: DHCPDISCOVER from 52:54:00:ab:cd:ef via eth0:1: unknown client
            10.1.0.2 | dhcpd: DHCPDISCOVER from 52:54:00:ab:cd:ef via 10.1.0.2: network 10.1.0.0/16: no free leases
            eth0     | dhcpd: BOOTREQUEST from 52:54:00:ab:cd:ef via eth0: BOOTP from dynamic client and no dynamic leases
            eth0     | DHCPDISCOVER from 52:54:00:ab:cd:ef via eth0: network 10.1.0.0/16: no free leases
            eth0     | <30>1 2026-01-05T10:00:01Z head dhcpd 812 - - DHCPDISCOVER from 52:54:00:ab:cd:ef via eth0: unknown client
            eth0     | Jan  5 10:00:01 head dhcpd[812]: message repeated 3 times: [ DHCPDISCOVER from 52:54:00:ab:cd:ef via eth0]
            eth0     | Jan  5 10:00:01 dnsmasq-dhcp[77]: DHCPDISCOVER(eth0) 52:54:00:ab:cd:ef
            eth0     | Jan  5 10:00:01 dnsmasq-dhcp[77]: 3141592653 DHCPDISCOVER(eth0) 52:54:00:ab:cd:ef no address available
            br-lan   | dnsmasq-dhcp: DHCPDISCOVER(br-lan) 192.168.1.7 52:54:00:ab:cd:ef ignored
            """)
    void readsEveryForm(String via, String line) {
        assertThat(DhcpLines.parse(line)).contains(new Discovery(MAC, via));
        assertThat(DhcpLines.parse("\uFEFF" + line + " \r")).contains(new Discovery(MAC, via));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "dhcpd: DHCPOFFER on 10.1.255.254 to 52:54:00:ab:cd:ef via eth0",
                "dhcpd: DHCPDISCOVER from 52:54:00:ab:cd via eth0",
                "dhcpd: DHCPDISCOVER from 52:54:00:ab:cd:ef:01:02 via ib0",
                "dnsmasq-dhcp[77]: DHCPDISCOVER(ib0) 52:54:00:ab:cd:ef:01:02",
                "dhclient[5]: DHCPDISCOVER on eth0 to 255.255.255.255 port 67 interval 3",
                "head sshd[9]: Invalid user dhcpd: DHCPDISCOVER from 52:54:00:ab:cd:ef via eth0",
                "dnsmasq-dhcp[77]: 31 vendor class: dnsmasq-dhcp: DHCPDISCOVER(eth0) 52:54:00:ab:cd:ef"
            })
    void passesOverOtherLines(String line) {
        assertThat(DhcpLines.parse(line)).isEmpty();
    }

    @Property(seed = "10", tries = 1000)
    void aHostNameChangesNothing(@ForAll("hostNames") String name, @ForAll boolean prefixed, @ForAll boolean refused) {
        String prefix = prefixed ? "Jan  5 10:00:01 head dhcpd[812]: " : "";
        String rest = " from " + MAC + " (" + name + ") via eth0" + (refused ? ": unknown client" : "");
        assertThat(DhcpLines.parse(prefix + "DHCPDISCOVER" + rest)).contains(new Discovery(MAC, "eth0"));
        assertThat(DhcpLines.parse(prefix + "DHCPREQUEST for 10.1.0.9" + rest)).isEmpty();
    }

    @Provide
    Arbitrary<String> hostNames() {
        return Arbitraries.of(
                        ") via eth9",
                        ": ",
                        " ",
                        "(",
                        "]",
                        "\u0085",
                        " dhcpd: ",
                        " dnsmasq-dhcp[1]: ",
                        "DHCPDISCOVER from 02:00:00:00:00:01 via eth9",
                        "DHCPDISCOVER(eth9) 02:00:00:00:00:01")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }
}
