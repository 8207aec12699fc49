package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.InstantSource;
import java.time.ZoneOffset;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.transport.TokenSigner;

/** A state folder as a head or a broker starts from it. */
record Home(Path folder, Settings settings, Path secrets, SigningKey key, InstantSource clock) {

    /** The caller must hold its lock in the folder. */
    static Home open(Path folder) throws IOException {
        Path settingsFile = folder.resolve(StateFolder.SETTINGS);
        Settings settings =
                Files.exists(settingsFile) ? Settings.parse(Files.readString(settingsFile)) : Settings.DEFAULTS;
        Path secrets = Files.createDirectories(
                folder.resolve(StateFolder.PRIVATE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        InstantSource clock = Clock.tickMillis(ZoneOffset.UTC);
        return new Home(folder, settings, secrets, new SigningKey(secrets), clock);
    }

    TokenSigner signer() {
        return key.signer(clock);
    }

    boolean sharesBroker() {
        return !settings.text(Setting.BROKER_URL).isEmpty();
    }
}
