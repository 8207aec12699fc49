package pintail.cli.submit;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import pintail.cli.syntax.Arguments;
import pintail.cli.syntax.Option;
import pintail.protocol.options.WorkOption;

/** A {@link WorkOption} on the command line, and the commands that take it. */
record WorkFlag(WorkOption key, OptionType type, Option<String> option, Set<Use> uses) {
    enum Use {
        RUN,
        SUBMIT,
        RESERVE,
        RETRY,
        MODIFY,
        SERVICE
    }

    static WorkFlag flag(WorkOption key, OptionType type, String label, Set<Use> uses, String help) {
        Option<String> option =
                Option.of("--" + key.key().replace('_', '-'), label, help, text -> type.check(text, false));
        if (key.duccName() != null) {
            option = option.alias("--" + key.duccName(), text -> type.check(text, true));
        } else if (key == WorkOption.WORKING_DIRECTORY) {
            // DUCC's name for this one is its key.
            option = option.alias("--" + key.key());
        }
        return new WorkFlag(key, type, type.repeatable() ? option.repeated() : option, uses);
    }

    boolean underDuccName(Arguments.Given use) {
        return key.duccName() != null && !use.name().equals(option.name());
    }

    /** DUCC's names are sent as they are, because the head reads bare numbers differently under them. */
    String jsonKey(Arguments.Given use) {
        return underDuccName(use) ? requireNonNull(key.duccName()) : key.key();
    }
}
