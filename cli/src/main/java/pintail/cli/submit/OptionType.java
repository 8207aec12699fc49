package pintail.cli.submit;

import java.util.List;
import pintail.protocol.HostPort;
import pintail.protocol.Quota;
import pintail.protocol.service.ServiceName;
import pintail.protocol.service.StartMode;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Counts;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Durations;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Constraint;
import pintail.protocol.work.ErrorLimit;
import pintail.protocol.work.ItemSource;

/** The ways in which work options are written. The head checks again, and knows the limits. */
enum OptionType {
    FLAG,
    TEXT,
    /** Sent as an absolute path. */
    FOLDER,
    /** {@code K=V} or {@code K}, any number of times. */
    VARIABLES,
    /** Sent as an array. */
    CONSTRAINTS,
    /** {@code R=N,...}. Like {@link #IDS}, its repetitions are sent as one list. */
    RESOURCES,
    IDS,
    /** Services' names, sent as an array. */
    SERVICES,
    MODE,
    ADDRESS,
    /** A port on the submitter's host, or an address. */
    DEBUGGER,
    SIZE,
    CPUS,
    DURATION,
    INTEGER,
    COUNT,
    POSITIVE,
    POSITIVE_OR_UNLIMITED,
    RANGE,
    ERROR_LIMIT;

    boolean repeatable() {
        return this == VARIABLES || this == CONSTRAINTS || this == RESOURCES || this == IDS || this == SERVICES;
    }

    private static String checkIds(String text) {
        List<String> ids = Texts.commaSeparated(text);
        if (!text.equals("none") && (ids.isEmpty() || !ids.stream().allMatch(id -> id.matches("last|\\d{1,18}")))) {
            throw Refusal.invalid("'" + text + "' is not a list of ids, like 12,13 or last, nor none");
        }
        return text;
    }

    /** Returns the text, or refuses it. Under DUCC's names a size or a duration needs no unit. */
    String check(String text, boolean duccName) {
        var unused = switch (this) {
            case FLAG, TEXT, FOLDER, DEBUGGER -> text;
            case VARIABLES -> Variables.entries(text, duccName);
            case CONSTRAINTS -> text.isBlank() ? text : Constraint.parse(text);
            case RESOURCES -> Quota.parse(text);
            case IDS -> checkIds(text);
            case SERVICES -> ServiceName.listed(text);
            case MODE -> StartMode.parse(text);
            case ADDRESS -> HostPort.parse(text);
            case SIZE -> Sizes.parse(text, duccName ? Sizes.GIB : 0);
            case CPUS -> Cpus.parse(text);
            case DURATION ->
                text.equalsIgnoreCase("none")
                        ? text
                        : Durations.parse(duccName && text.matches("[\\d.]+") ? text + "m" : text);
            case INTEGER -> Counts.parse(text, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case COUNT -> Counts.parse(text, 0, Integer.MAX_VALUE);
            case POSITIVE -> Counts.parse(text, 1, Integer.MAX_VALUE);
            case POSITIVE_OR_UNLIMITED -> text.equalsIgnoreCase("unlimited") ? text : POSITIVE.check(text, duccName);
            case RANGE -> ItemSource.Range.parse(text);
            case ERROR_LIMIT -> ErrorLimit.parse(text);
        };
        return text;
    }
}
