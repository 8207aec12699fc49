package pintail.protocol.state;

import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.Collections;
import java.util.Properties;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;

/** The settings that were given, each checked; the rest have their defaults. */
public record Settings(SortedMap<Setting, String> given) {
    public static final Settings DEFAULTS = new Settings(new TreeMap<>());

    public Settings {
        given.forEach(Setting::check);
        given = Collections.unmodifiableSortedMap(new TreeMap<>(given));
    }

    /** Reads the text of a {@code ducc.properties}. */
    public static Settings parse(String text) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(Texts.withoutByteOrderMark(text)));
        } catch (IOException | IllegalArgumentException malformed) {
            throw Refusal.invalid(StateFolder.SETTINGS + ": " + malformed.getMessage());
        }
        Settings settings = DEFAULTS;
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            settings = settings.with(Setting.named(key), properties.getProperty(key));
        }
        return settings;
    }

    public Settings with(Setting setting, String value) {
        SortedMap<Setting, String> changed = new TreeMap<>(given);
        changed.put(setting, value.strip());
        return new Settings(changed);
    }

    public String text(Setting setting) {
        return given.getOrDefault(setting, setting.defaultValue());
    }

    public int count(Setting setting) {
        return Integer.parseInt(text(setting));
    }

    public long size(Setting setting) {
        return Sizes.parse(text(setting));
    }

    public Duration duration(Setting setting) {
        return Durations.parse(text(setting));
    }

    public boolean enabled(Setting setting) {
        return Boolean.parseBoolean(text(setting));
    }
}
