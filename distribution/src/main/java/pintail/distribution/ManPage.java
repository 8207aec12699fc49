package pintail.distribution;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import pintail.entrypoint.CommandTree;

/** One command's page in roff. picocli's own generator writes AsciiDoc, whose converter would slow every build. */
final class ManPage {
    private static final String EXAMPLES = "Examples:";

    private final StringBuilder roff = new StringBuilder();

    private ManPage() {}

    static String name(CommandLine command) {
        return command.getCommandSpec().qualifiedName("-");
    }

    /** The page of {@code ducc} points to its commands' pages, and each of those holds its own verbs. */
    static String of(CommandLine command, String version) {
        ManPage page = new ManPage();
        page.markup(".TH " + name(command).toUpperCase(Locale.ROOT) + " 1 \"\" \"Pintail " + version + "\" Pintail")
                .markup(".nh")
                .markup(".ad l")
                .markup(".SH NAME")
                .text(name(command) + " - " + summary(command))
                .markup(".SH SYNOPSIS")
                .synopsis(command)
                .markup(".SH OPTIONS")
                .options(command.getCommandSpec());
        if (hasExamples(command)) {
            page.markup(".SH EXAMPLES").examples(command.getCommandSpec());
        }
        if (!command.getSubcommands().isEmpty()) {
            page.markup(".SH COMMANDS");
        }
        if (command.getParent() == null) {
            CommandTree.wordsByHeading().forEach((heading, words) -> {
                page.markup(".SS " + escaped(heading));
                words.forEach(word ->
                        page.reference(requireNonNull(command.getSubcommands().get(word))));
            });
        } else {
            command.getSubcommands().values().forEach(page::verb);
            page.markup(".SH SEE ALSO").markup(".BR ducc (1)");
        }
        return page.roff.toString();
    }

    private static String summary(CommandLine command) {
        return String.join(" ", command.getCommandSpec().usageMessage().description())
                .strip();
    }

    private static boolean hasExamples(CommandLine command) {
        return command.getCommandSpec().usageMessage().footer().length > 0;
    }

    private void reference(CommandLine command) {
        markup(".TP").markup(".BR " + escaped(name(command)) + " (1)").text(summary(command));
    }

    private void verb(CommandLine verb) {
        markup(".SS " + escaped(verb.getCommandSpec().qualifiedName()))
                .synopsis(verb)
                .markup(".PP")
                .text(summary(verb))
                .options(verb.getCommandSpec());
        if (hasExamples(verb)) {
            markup(".PP").markup(".I " + EXAMPLES).examples(verb.getCommandSpec());
        }
    }

    private ManPage synopsis(CommandLine command) {
        String line = command.getHelp().synopsis(0).strip().replaceAll("\\s+", " ");
        return markup(".B " + escaped(line));
    }

    private ManPage options(CommandSpec command) {
        command.positionalParameters().forEach(operand -> entry(italic(operand.paramLabel()), operand));
        command.options().forEach(option -> entry(heading(option), option));
        return this;
    }

    private static String heading(OptionSpec option) {
        return Arrays.stream(option.names())
                        .map(name -> "\\fB" + escaped(name) + "\\fR")
                        .collect(joining(", "))
                + (option.arity().max() == 0 ? "" : " " + italic(option.paramLabel()));
    }

    private void entry(String heading, ArgSpec argument) {
        if (!argument.hidden()) {
            markup(".TP").markup(heading).text(String.join(" ", argument.description()));
        }
    }

    /** A footer is a paragraph of examples, whose lines stay as they are, and then prose. */
    private void examples(CommandSpec command) {
        String footer = String.join("\n", command.usageMessage().footer()).strip();
        for (String paragraph : footer.split("\n\n", -1)) {
            if (paragraph.startsWith(EXAMPLES)) {
                markup(".PP")
                        .markup(".nf")
                        .text(paragraph.substring(EXAMPLES.length()))
                        .markup(".fi");
            } else if (!paragraph.isEmpty()) {
                markup(".PP").text(paragraph);
            }
        }
    }

    private ManPage markup(String line) {
        roff.append(line).append('\n');
        return this;
    }

    /** The empty character keeps a line that starts with a full stop from being read as a request. */
    private ManPage text(String text) {
        text.strip().lines().forEach(line -> markup("\\&" + escaped(line.strip())));
        return this;
    }

    private static String italic(String text) {
        return "\\fI" + escaped(text) + "\\fR";
    }

    /** So that what is copied from a page can be typed: groff would print these as their typographic kin. */
    private static String escaped(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("\"", "\\(dq")
                .replace("`", "\\(ga")
                .replace("~", "\\(ti")
                .replace("^", "\\(ha");
    }
}
