package pintail.protocol.options;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pintail.protocol.options.WorkOption.Command;
import pintail.protocol.options.WorkOption.Kind;
import pintail.protocol.options.WorkOption.Modify;
import pintail.protocol.options.WorkOption.Retry;

/** Builds one row of {@link WorkOption}. Commands load the table as they start, so this has no lambdas or streams. */
final class OptionRow {
    final OptionType type;
    final List<Kind> kinds;
    List<OptionGroup> groups = List.of();
    List<Command> commandsWithoutFlag = List.of();
    Modify modify = Modify.NEVER;
    Retry retry = Retry.KEEPS;
    int min = Integer.MIN_VALUE;
    int max = Integer.MAX_VALUE;
    String label = "";
    String help = "";
    String note = "";
    String defaultInWords = "";

    @Nullable
    String defaultValue;

    @Nullable
    String duccName;

    @Nullable
    WorkOption keyOwner;

    private OptionRow(OptionType type, Kind... kinds) {
        this.type = type;
        this.kinds = List.of(kinds);
    }

    static OptionRow forKinds(OptionType type, Kind... kinds) {
        return new OptionRow(type, kinds);
    }

    static OptionRow forJobs(OptionType type) {
        return forKinds(type, Kind.JOB);
    }

    static OptionRow forServices(OptionType type) {
        return forKinds(type, Kind.SERVICE);
    }

    static OptionRow forJobsAndReservations(OptionType type) {
        return forKinds(type, Kind.JOB, Kind.RESERVATION);
    }

    static OptionRow forAllButFrameworks(OptionType type) {
        return forKinds(type, Kind.JOB, Kind.RESERVATION, Kind.SERVICE);
    }

    static OptionRow forAll(OptionType type) {
        return forKinds(type, Kind.values());
    }

    /**
     * A second row for a job's option that means something else for a service. It has the same key, DUCC name and type.
     */
    static OptionRow forServicesWithKeyOf(WorkOption keyOwner) {
        OptionRow row = forServices(keyOwner.type());
        row.keyOwner = keyOwner;
        row.duccName = keyOwner.duccName();
        return row;
    }

    /** Gives it a flag on the commands of its kinds. {@code label} stands for the value in the help. */
    OptionRow flag(String label, String help) {
        this.label = label;
        this.help = help;
        return this;
    }

    /** The same for a boolean. */
    OptionRow flag(String help) {
        return flag("", help);
    }

    OptionRow noFlagOn(Command... commands) {
        commandsWithoutFlag = List.of(commands);
        return this;
    }

    OptionRow ducc(String name) {
        duccName = name;
        return this;
    }

    /** In bytes for a size, and in milliseconds for a duration. */
    OptionRow between(int min, int max) {
        this.min = min;
        this.max = max;
        return this;
    }

    OptionRow atLeast(int min) {
        return between(min, max);
    }

    /** In entries for a list, and in characters for text. */
    OptionRow atMost(int max) {
        return between(min, max);
    }

    /** The value that is read when none is given, written as a user would. */
    OptionRow byDefault(String value) {
        defaultValue = value;
        return this;
    }

    /** For the manual, when the default depends on other options or on the site. */
    OptionRow defaultInWords(String markdown) {
        defaultInWords = markdown;
        return this;
    }

    OptionRow modify(Modify when) {
        modify = when;
        return this;
    }

    OptionRow retry(Retry rule) {
        retry = rule;
        return this;
    }

    OptionRow in(OptionGroup... groups) {
        this.groups = List.of(groups);
        return this;
    }

    /** What the manual says after the help. */
    OptionRow note(String markdown) {
        note = markdown;
        return this;
    }
}
