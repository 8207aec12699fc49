package pintail.protocol.daemon;

import java.util.List;
import java.util.Properties;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.units.Sizes;

/** The system properties that tell a daemon where to log. The two limits go by the keys of their settings. */
public final class LogProperties {
    public static final String FILE = "pintail.log.file";
    /** The file that the daemon's stdout and stderr are appended to, for it to keep small. */
    public static final String OUTPUT = "pintail.log.output";
    /** Past this size, that file's content moves to its name with {@code .1} added. */
    public static final long MAX_OUTPUT_BYTES = Sizes.MIB;

    public static final List<Setting> LIMITS = List.of(Setting.LOG_SIZE, Setting.LOG_COUNT);

    private LogProperties() {}

    public static Settings limits(Properties properties) {
        Settings limits = Settings.DEFAULTS;
        for (Setting limit : LIMITS) {
            limits = limits.with(limit, properties.getProperty(limit.key(), limit.defaultValue()));
        }
        return limits;
    }
}
