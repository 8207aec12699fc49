package pintail.cli;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pintail.cli.syntax.Command;

/**
 * An entry in the list of {@code ducc}'s subcommands. Each module lists its own in an enum, and only the one that is
 * named gets built, which keeps start-up short.
 */
public interface Subcommand {
    /** The headings of {@code ducc --help}. */
    enum Group {
        START("Start and stop a cluster"),
        SUBMIT("Submit work"),
        FOLLOW("Follow and change work"),
        SERVICES("Run services and frameworks"),
        NODES("Manage nodes"),
        POLICY("Share the cluster"),
        ACCESS("Control access"),
        MAINTAIN("Check and maintain a cluster");

        private final String heading;

        Group(String heading) {
            this.heading = heading;
        }

        public String heading() {
            return heading;
        }

        /** Whether its commands deal with a user's work, and so take {@code --as}. */
        boolean isAboutWork() {
            return this == SUBMIT || this == FOLLOW || this == SERVICES;
        }
    }

    /** The enum constant's. */
    String name();

    Group group();

    String summary();

    Command create();

    /** What the user types. */
    default String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The code with which this command exits on a failure that would otherwise give {@code usual}. */
    default int failureCode(int usual) {
        return usual;
    }

    static @Nullable Subcommand find(String word, List<? extends Subcommand> among) {
        for (Subcommand command : among) {
            if (command.word().equals(word)) {
                return command;
            }
        }
        return null;
    }
}
