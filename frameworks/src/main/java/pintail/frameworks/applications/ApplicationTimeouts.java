package pintail.frameworks.applications;

import java.time.Duration;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;

/** How long masters, launches and preferred nodes are waited for. Each clock starts again with the head. */
record ApplicationTimeouts(Duration master, Duration launch, Duration locality) {
    static ApplicationTimeouts of(Settings settings) {
        return new ApplicationTimeouts(
                settings.duration(Setting.APPLICATION_MASTER_TIMEOUT),
                settings.duration(Setting.APPLICATION_LAUNCH_TIMEOUT),
                settings.duration(Setting.APPLICATION_LOCALITY_DELAY));
    }
}
