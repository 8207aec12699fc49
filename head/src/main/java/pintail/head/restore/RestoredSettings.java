package pintail.head.restore;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pintail.protocol.state.Setting;
import pintail.protocol.state.Settings;
import pintail.protocol.state.SettingsText;
import pintail.protocol.text.Texts;

/**
 * The settings of a restored cluster: the backup's, except those that say where a cluster is, since a trial restore
 * must not reach the real one.
 */
record RestoredSettings(String text, List<String> dropped) {
    private static final Set<Setting> LOCATION_SETTINGS = EnumSet.of(
            Setting.STORE_URL,
            Setting.BROKER_URL,
            Setting.LISTEN,
            Setting.ADVERTISE,
            Setting.HTTP_PORT,
            Setting.BROKER_PORT,
            Setting.TLS_CERTIFICATE,
            Setting.TLS_KEY,
            Setting.TLS_TRUST,
            Setting.PROVISION_LISTEN);

    /** {@code dropped} names the keys whose values in the backup were not taken. */
    static RestoredSettings of(String backupText, Settings target) {
        Settings backup = Settings.parse(backupText);
        Map<Setting, String> own = new EnumMap<>(Setting.class);
        LOCATION_SETTINGS.stream()
                .filter(setting -> !backup.text(setting).equals(target.text(setting)))
                .forEach(setting -> own.put(setting, target.text(setting)));
        return new RestoredSettings(
                SettingsText.set(Texts.withoutByteOrderMark(backupText), own),
                own.keySet().stream()
                        .filter(setting -> !backup.text(setting).equals(setting.defaultValue()))
                        .map(Setting::key)
                        .toList());
    }
}
