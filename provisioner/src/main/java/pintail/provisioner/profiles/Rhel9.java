package pintail.provisioner.profiles;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import pintail.provisioner.profiles.script.KickstartCommand;

/** Which commands the installer of the RHEL 9 family takes. */
final class Rhel9 {
    private static final Set<String> ERRORS = words("""
            install upgrade interactive langsupport mouse lilo lilocheck device deviceprobe dmraid multipath monitor key
            """);
    private static final Set<String> COMMANDS = words("""
            auth authconfig authselect autopart autostep bootloader cdrom clearpart cmdline driverdisk eula fcoe firewall
            firstboot graphical group halt harddrive hmc ignoredisk iscsi iscsiname keyboard lang liveimg logging logvol
            mediacheck module mount network nfs nvdimm ostreecontainer ostreesetup part partition poweroff raid realm
            reboot repo reqpart rescue rhsm rootpw selinux services shutdown skipx snapshot sshkey sshpw syspurpose text
            timesource timezone updates url user vnc volgroup xconfig zerombr zfcp zipl
            """);

    private Rhel9() {}

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }

    static boolean isError(String command) {
        return ERRORS.contains(command);
    }

    static Optional<String> warningAbout(KickstartCommand command) {
        String name = command.name();
        if (!COMMANDS.contains(name)) {
            return Optional.of(name + " is not known as a command of RHEL 9, whose installer may refuse it");
        }
        return switch (name) {
            case "auth", "authconfig" -> Optional.of(name + " is deprecated in RHEL 9: use authselect");
            case "autostep" -> Optional.of("autostep is deprecated in RHEL 9");
            case "timezone" ->
                Stream.of("--isUtc", "--ntpservers", "--nontp")
                        .filter(command::has)
                        .findFirst()
                        .map(option -> "timezone " + option + " is deprecated in RHEL 9: use "
                                + (option.equals("--isUtc") ? "--utc" : "timesource"));
            default -> Optional.empty();
        };
    }
}
