package pintail.provisioner.profiles;

import java.util.ArrayList;
import java.util.List;
import pintail.protocol.text.Texts;
import pintail.provisioner.profiles.Script.Stage;
import pintail.provisioner.profiles.script.ProfileScriptWriter;
import pintail.provisioner.profiles.script.SectionLines;

/** Writes a profile as a kickstart for the RHEL 9 family. */
public final class Kickstart {
    private static final String BOOT_FOLDER = "/var/lib/pintail-provision/first-boot";
    private static final String BOOT_UNIT = """
            cat > /etc/systemd/system/pintail-first-boot.service << 'EOF'
            [Unit]
            Description=First-boot scripts of this machine's profile
            Wants=network-online.target
            After=network-online.target
            ConditionDirectoryNotEmpty=FOLDER

            [Service]
            Type=oneshot
            RemainAfterExit=yes
            ExecStart=/bin/bash -c 'status=0; for script in FOLDER/*; do "$$script" || status=1; rm "$$script"; done; exit $$status'

            [Install]
            WantedBy=multi-user.target
            EOF
            systemctl enable pintail-first-boot.service
            """.replace("FOLDER", BOOT_FOLDER);

    private final StringBuilder text = new StringBuilder();

    private Kickstart() {}

    public static String of(Profile profile) {
        return new Kickstart().write(profile);
    }

    private String write(Profile profile) {
        text.append("# Traversal order:\n");
        profile.nodes().forEach(node -> text.append("# " + Texts.oneLine(node) + "\n"));
        text.append('\n');
        profile.commands().forEach(command -> text.append(command.line() + "\n"));
        text.append(profile.commands().isEmpty() ? "" : "\n").append("%packages --ignoremissing\n");
        profile.installed(OutputFormat.KICKSTART).forEach(name -> text.append(name + "\n"));
        profile.excluded(OutputFormat.KICKSTART).forEach(name -> text.append("-" + name + "\n"));
        text.append("%end\n");
        sections(profile, Stage.PRE, "%pre");
        sections(profile, Stage.POST, "%post");
        List<Script> boot = profile.scripts(OutputFormat.KICKSTART, Stage.EARLY_BOOT, Stage.LATE_BOOT);
        for (int i = 0; i < boot.size(); i++) {
            section(
                    boot.get(i),
                    "%post --interpreter=/bin/bash",
                    installing(boot.get(i), i) + (i == 0 ? BOOT_UNIT : ""));
        }
        sections(profile, Stage.LAST_POST, "%post");
        sections(profile, Stage.ON_ERROR, "%onerror");
        return text.toString();
    }

    private void sections(Profile profile, Stage stage, String keyword) {
        for (Script script : profile.scripts(OutputFormat.KICKSTART, stage)) {
            List<String> header = new ArrayList<>(List.of(keyword));
            header.addAll(script.options());
            String interpreter = script.interpreter();
            header.add("--interpreter="
                    + (interpreter.contains(" ") ? ProfileScriptWriter.quoted(interpreter) : interpreter));
            section(script, String.join(" ", header), script.text());
        }
    }

    private static String installing(Script boot, int index) {
        String file = BOOT_FOLDER + "/" + boot.fileName(index);
        String interpreter = boot.interpreter();
        String lines = "#!" + (interpreter.startsWith("/") ? "" : "/usr/bin/env ") + interpreter + "\n" + boot.text();
        String delimiter = ProfileScriptWriter.delimiterFor(lines);
        return "install -D -m 700 /dev/null " + file + "\ncat > " + file + " << '" + delimiter + "'\n" + lines
                + delimiter + "\n";
    }

    private void section(Script script, String header, String body) {
        SectionLines.first(body).ifPresent(keyword -> {
            throw script.location()
                    .fault("a line of this script starts with " + keyword + ", which the installer takes for its own");
        });
        text.append("\n" + script.origin() + "\n" + header + "\n" + body + "%end\n");
    }
}
