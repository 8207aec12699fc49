package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pintail.protocol.WorkId;
import pintail.protocol.api.WorkView;
import pintail.protocol.provision.BootAction;
import pintail.protocol.provision.HostView;
import pintail.protocol.provision.InstallStage;
import pintail.protocol.state.StateFolder;
import pintail.system.support.Extended;
import pintail.system.support.Machine;
import pintail.system.support.Machines;
import pintail.system.support.Needs;
import pintail.system.support.Sandbox;
import pintail.system.support.Shell;
import pintail.system.support.Teardown;

/** A blank machine's way from its first DHCP request to running a job, with a real DHCP client and server. */
@Extended
class ProvisionIT {
    private static final String MAC = "52:54:00:13:37:01";
    private static final String HOST = "compute-0-0";

    private static final String RELOAD = """
            if [ -s /run/dnsmasq.pid ]; then
                old=$(cat /run/dnsmasq.pid)
                kill "$old"
                while ss -Hlun 'sport = 67' | grep -q .; do sleep 0.05; done
            fi
            dnsmasq --conf-file="$1/dnsmasq.conf" --port=0 --interface=eth0 --user=root --pid-file=/run/dnsmasq.pid \\
                --dhcp-leasefile=/var/lib/leases --log-facility="$PWD/dnsmasq.log"
            """;

    /** In place of the system's script, which would write to /etc. */
    private static final String ON_LEASE = """
            #!/bin/sh
            [ "$reason" = BOUND ] || exit 0
            ip address add "$new_ip_address/$new_subnet_mask" dev "$interface"
            echo "$new_host_name" > /proc/sys/kernel/hostname
            echo "$new_filename" > /run/boot-file
            """;

    /** What iPXE and the installer do: ask for an address, follow the boot script, and fetch the kickstart. */
    private static final String BOOT = """
            set -e
            ip address flush dev eth0
            printf 'send user-class "iPXE";\\ntimeout 90;\\ninitial-interval 1;\\nbackoff-cutoff 1;\\n' > /run/dhclient.conf
            dhclient -1 -cf /run/dhclient.conf -sf "$PWD/on-lease" -lf /run/dhclient.leases -pf /run/dhclient.pid eth0 >&2
            curl -fsS "$(cat /run/boot-file)" | grep -o 'inst.ks=[^ ]*' | cut -d= -f2 > /run/kickstart-url
            curl -fsS -H "X-RHN-Provisioning-MAC-0: eth0 $MAC" "$(cat /run/kickstart-url)"
            """;

    @AutoClose
    private final Teardown made = new Teardown();

    private Sandbox sandbox;
    private Machines machines;
    private Machine head;

    @BeforeEach
    void startHead() throws IOException {
        Stream.of("curl", "dnsmasq", "dhclient", "ss").forEach(Needs::program);
        sandbox = made.add(new Sandbox());
        machines = made.add(new Machines(sandbox));

        head = machines.add("head");
        head.root().write("reload", RELOAD);
        Shell.Running running = head.root()
                .start(
                        "",
                        "head --listen 0.0.0.0 --set provision.listen=" + head.address(),
                        "--set",
                        "provision.reload.command=cd '" + head.root().folder() + "'; sh reload \"$DUCC_GENERATED\"",
                        "--set",
                        "provision.reboot.command=echo $DUCC_NODE $DUCC_NODE_ADDRESS $DUCC_NODE_MAC >> '"
                                + head.root().folder() + "/rebooted'");
        soon().until(() -> !running.process().isAlive()
                || (Files.exists(head.state().resolve(StateFolder.SOCKET))
                        && !head.root().lines("dnsmasq.log").isEmpty()));
        assertThat(running.err()).content().contains("install from http://" + head.address() + ":42135");
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2));
    }

    private HostView host() {
        return head.root().ducc("provision show --json " + HOST).json(HostView.class);
    }

    @Test
    void aBlankMachineIsDiscoveredInstalledAndReinstalledAndRunsAJobEachTime() throws IOException {
        head.root().ducc("provision set --appliance compute --attr tier=gold").succeeded();
        Shell.Running discovering = head.root().start("", "provision discover --log dnsmasq.log --count 1 --wait");
        soon().until(() -> Files.readString(discovering.err()).contains("Following"));
        head.root()
                .ducc("provision discover --log dnsmasq.log")
                .refused(1, "another `ducc provision discover` is running");
        Machine blank = machines.addBlank("blank", MAC);

        String firstTicket = install(blank);

        assertThat(discovering.finish().succeeded().out().lines())
                .allMatch(line -> line.startsWith(HOST + " " + MAC + " 10.133.0.254 "))
                .first()
                .asString()
                .contains("discovered");
        runJob();

        WorkId held = head.user().submit("reserve --memory 64M --cpus 0.1");
        Shell.Running reinstalling = head.root().start("", "provision reinstall --wait " + HOST);
        soon().until(() -> host().install().note().equals("waits for 1 share to end"));
        assertThat(host().boot()).isEqualTo(BootAction.OS);
        assertThat(head.root().lines("rebooted")).isEmpty();
        head.user().ducc("unreserve " + held).succeeded();
        soon().until(() -> head.root().lines("rebooted").equals(List.of(HOST + " 10.133.0.254 " + MAC)));

        machines.wipe(blank);
        assertThat(install(blank)).isNotEqualTo(firstTicket);

        reinstalling.finish().succeeded();
        assertThat(host().install().steps())
                .extracting(step -> step.stage().toString())
                .containsExactly("draining", "rebooting", "installing", "installed", "running");
        runJob();
        assertThat(head.root().lines("rebooted")).hasSize(1);
    }

    /** Runs the parts of the kickstart that are Pintail's own, then its first-boot step. Returns its ticket. */
    private String install(Machine machine) throws IOException {
        Shell root = machine.root().with("MAC", MAC);
        Files.setPosixFilePermissions(root.write("on-lease", ON_LEASE), PosixFilePermissions.fromString("rwx------"));
        String kickstart = root.bash(BOOT).succeeded().out();
        assertThat(root.bash("cat /proc/sys/kernel/hostname").out().strip()).isEqualTo(HOST);
        assertThat(host().stage()).isEqualTo(InstallStage.INSTALLING);

        for (String node : List.of("pintail-agent", "pintail-installed")) {
            List<String> scripts = Pattern.compile("(?s)# from " + node + " [^\n]*\n%post([^\n]*)\n(.*?)\n%end\n")
                    .matcher(kickstart)
                    .results()
                    .filter(section -> !section.group(1).contains("--nochroot"))
                    .map(section -> section.group(2))
                    .toList();
            assertThat(scripts).isNotEmpty();
            scripts.forEach(script -> root.bash(script).succeeded());
        }
        assertThat(host().stage()).isEqualTo(InstallStage.INSTALLED);
        assertThat(root.bash("curl -sS \"$(cat /run/kickstart-url)\"").out())
                .contains("boot action of " + HOST + " is os");

        root.bash("/usr/local/sbin/pintail-join").succeeded();
        soon().until(() -> host().stage() == InstallStage.RUNNING);
        assertThat(head.root().ducc("provision show --log " + HOST).succeeded().out())
                .isNotBlank()
                .doesNotContain("pintail1.");

        String ticket = Pattern.compile("pintail1\\.[\\w-]+")
                .matcher(kickstart)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        root.with("DUCC_STATE", "/run/second")
                .ducc("agent --socket /run/second.sock --join " + ticket)
                .refusedLast(1, "used up");
        return ticket;
    }

    private void runJob() {
        WorkView job = head.user()
                .runJob(
                        "--range 1-2 --memory 128M --constraint tier=gold --constraint rack=0 --shell",
                        "echo {} $(cat /proc/sys/kernel/hostname)");
        assertThat(head.user().ducc("results " + job.id()).succeeded().out().lines())
                .containsExactly("1 " + HOST, "2 " + HOST);
    }
}
