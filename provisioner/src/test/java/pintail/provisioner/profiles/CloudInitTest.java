package pintail.provisioner.profiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.provisioner.Programs;

class CloudInitTest {
    @TempDir
    Path path;

    @Test
    void carriesTheProfileInAFormThatCloudInitAccepts() throws Exception {
        Programs.need("cloud-init");
        String value = "\"'$(id)\n---\nruncmd: [x]\n\té😀\u2028";
        Folder folder = new Folder(path).node("root", """
                <main>
                  <lang>nb_NO.UTF-8</lang><keyboard>no</keyboard><timezone>--utc Europe/Oslo</timezone>
                  <network>--hostname n1.example</network><rootpw>--iscrypted $6$x</rootpw><zerombr/>
                  <user>--name=ada --uid=1001 --groups=wheel</user><sshkey>--username ada "ssh-ed25519 AAAA a: b"</sshkey>
                </main>
                <package>gcc</package><package gen="kgen">grub2</package>
                <boot>echo boot</boot><post>printf %s &v;</post>
                <post arg="--nochroot">echo installer</post><pre>echo installer</pre>
                <post arg="--erroronfail">echo ' post'

                </post>""");
        String userData = CloudInit.of(folder.resolve(Map.of("v", value)));
        assertThat(userData).contains("# zerombr (nodes/root.xml:3)").doesNotContain("echo installer");
        Files.writeString(path.resolve("user-data"), userData.replace("/var/lib/pintail-provision", path.toString()));
        assertThat(Programs.output(path, "cloud-init", "schema", "-c", "user-data"))
                .contains("Valid");
        // The Python that cloud-init runs on has its YAML parser.
        assertThat(Programs.output(path, "/usr/bin/python3", "-c", """
                import os, yaml
                data = yaml.safe_load(open('user-data'))
                os.mkdir('scripts')
                for file in data.pop('write_files'): open(file['path'], 'wb').write(file['content'].encode())
                open('runcmd', 'w').write('\\n'.join(data.pop('runcmd')))
                print(data, end='')"""))
                .isEqualTo("{'locale': 'nb_NO.UTF-8', 'keyboard': {'layout': 'no'}, 'timezone': 'Europe/Oslo',"
                        + " 'hostname': 'n1', 'fqdn': 'n1.example', 'users': ['default',"
                        + " {'name': 'root', 'hashed_passwd': '$6$x', 'lock_passwd': False},"
                        + " {'name': 'ada', 'groups': 'wheel', 'uid': 1001, 'ssh_authorized_keys': ['ssh-ed25519 AAAA a: b']}],"
                        + " 'packages': ['gcc']}");
        assertThat(Programs.output(path, "sh", "runcmd")).isEqualTo(value + " post\nboot\n");
        assertThat(path.resolve("scripts")).doesNotExist();
    }
}
