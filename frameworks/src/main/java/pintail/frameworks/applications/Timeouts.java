package pintail.frameworks.applications;

import java.time.Duration;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

/** How long applications are waited for. Each clock starts again with the head. */
record Timeouts(Duration master, Duration launch, Duration locality) {
    static Timeouts of(Settings settings) {
        return new Timeouts(
                settings.duration(Setting.APPLICATION_MASTER_TIMEOUT),
                settings.duration(Setting.APPLICATION_LAUNCH_TIMEOUT),
                settings.duration(Setting.APPLICATION_LOCALITY_DELAY));
    }
}
