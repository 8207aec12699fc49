package pintail.transport.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import pintail.protocol.UserName;

/** A Unix account, from the system's name service, so that LDAP's users count too. */
public record UnixAccount(UserName name, long uid, long gid, String home) {

    public static Optional<UnixAccount> find(UserName user) throws IOException {
        Process getent = new ProcessBuilder("getent", "passwd", "--", user.value())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        getent.getOutputStream().close();
        try (InputStream output = getent.getInputStream()) {
            String[] fields = new String(output.readAllBytes(), UTF_8).split(":", -1);
            return fields.length < 7
                    ? Optional.empty()
                    : Optional.of(new UnixAccount(
                            new UserName(fields[0]), Long.parseLong(fields[2]), Long.parseLong(fields[3]), fields[5]));
        }
    }

    /** The user that this process runs as; a number if it has no account. */
    public static UserName self() throws IOException {
        return new UserName(Files.getOwner(Path.of("/proc/self")).getName());
    }
}
