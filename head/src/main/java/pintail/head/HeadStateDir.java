package pintail.head;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.InstantSource;
import java.time.ZoneOffset;
import pintail.orchestrator.text.Utf8File;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.StateFolder;
import pintail.transport.TokenSigner;

/** An opened state folder, with the settings and the signing key that a head or a broker starts from. */
record HeadStateDir(Path folder, Settings settings, Path secrets, SigningKey key, InstantSource clock) {

    static final InstantSource SYSTEM_CLOCK = Clock.tickMillis(ZoneOffset.UTC);

    /** The caller must hold its lock in the folder. */
    static HeadStateDir open(Path folder, InstantSource clock) throws IOException {
        Settings settings = Settings.parse(Utf8File.orEmpty(folder.resolve(StateFolder.SETTINGS)));
        Path secrets = Files.createDirectories(
                folder.resolve(StateFolder.PRIVATE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new HeadStateDir(folder, settings, secrets, new SigningKey(secrets), clock);
    }

    TokenSigner signer() {
        return key.signer(clock);
    }

    boolean sharesBroker() {
        return !settings.text(Setting.BROKER_URL).isEmpty();
    }
}
