package pintail.cli.syntax;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;
import pintail.cli.shell.Failure;
import pintail.protocol.Refusal;

/** Reads a command line and writes its help, through picocli's model: annotations would slow every start. */
public final class Parser {
    private static final int HELP_WIDTH = 110;

    private final String command;
    private final String summary;
    private final Syntax syntax;
    private final List<Option<?>> options;
    private final CommandSpec spec = CommandSpec.create();

    public Parser(String command, String summary, Syntax syntax) {
        this.command = "ducc " + command;
        this.summary = summary;
        this.syntax = syntax;
        this.options = new ArrayList<>(syntax.options());
        options.add(Option.HELP);
        spec.interpolateVariables(false)
                .parser()
                .expandAtFiles(false)
                .posixClusteredShortOptionsAllowed(false)
                .stopAtPositional(takesProgram());
        spec.addPositional(PositionalParamSpec.builder()
                .arity("0..*")
                .type(String[].class)
                .hidden(true)
                .build());
        options.forEach(option -> option.names().forEach(name -> spec.addOption(model(option, name))));
    }

    private static OptionSpec model(Option<?> option, String name) {
        String alias = option.alias() == null ? "" : " (also " + option.alias().name() + ")";
        return OptionSpec.builder(name)
                .type(option.isFlag() ? boolean.class : String[].class)
                .arity(option.isFlag() ? "0" : "1")
                .paramLabel(option.label())
                .description(option.help() + alias)
                .hidden(!name.equals(option.name()))
                .build();
    }

    public Arguments parse(List<String> words) {
        ParseResult parsed = match(words);
        List<String> operands = new ArrayList<>();
        if (takesName() && !positionals(parsed).isEmpty()) {
            // Options ended at the name, so they are read again without it.
            List<String> others = new ArrayList<>(words);
            operands.add(others.remove(words.size() - positionals(parsed).size()));
            parsed = match(others);
        }
        operands.addAll(positionals(parsed));
        Map<String, List<Arguments.Given>> given = new LinkedHashMap<>();
        for (Option<?> option : options) {
            List<Arguments.Given> uses = uses(option, parsed);
            if (uses.size() > 1 && !option.repeatable()) {
                throw Failure.usage(option.name() + " is given more than once");
            }
            if (!uses.isEmpty()) {
                given.put(option.name(), uses);
            }
        }
        Arguments arguments = new Arguments(given, List.copyOf(operands));
        if (!arguments.has(Option.HELP)) {
            checkOperands(arguments.operands());
        }
        return arguments;
    }

    private static List<String> positionals(ParseResult parsed) {
        return List.of(parsed.matchedPositionalValue(0, new String[0]));
    }

    private ParseResult match(List<String> words) {
        try {
            return new CommandLine(spec).parseArgs(words.toArray(String[]::new));
        } catch (CommandLine.UnmatchedArgumentException unknown) {
            String name = unknown.getUnmatched().get(0).split("=", 2)[0];
            throw Failure.usage("unknown option '" + name + "': "
                    + Spelling.hint(name, spec.optionsMap().keySet(), "`" + command + " --help` lists them"));
        } catch (CommandLine.ParameterException wrong) {
            throw Failure.usage(String.valueOf(wrong.getMessage()));
        }
    }

    private static List<Arguments.Given> uses(Option<?> option, ParseResult parsed) {
        List<Arguments.Given> uses = new ArrayList<>();
        for (String name : option.names()) {
            if (option.isFlag()) {
                if (parsed.matchedOptionValue(name, false)) {
                    uses.add(new Arguments.Given(name, "true"));
                }
                continue;
            }
            for (String text : parsed.matchedOptionValue(name, new String[0])) {
                try {
                    option.parse(name, text);
                } catch (Refusal bad) {
                    throw Failure.usage(name + ": " + bad.getMessage());
                }
                uses.add(new Arguments.Given(name, text));
            }
        }
        return uses;
    }

    private boolean takesProgram() {
        return syntax.operands().equals(Syntax.Operands.PROGRAM) || takesName();
    }

    private boolean takesName() {
        return syntax.operands().equals(Syntax.Operands.NAME_AND_PROGRAM);
    }

    private void checkOperands(List<String> operands) {
        if (takesProgram() && !(takesName() && operands.isEmpty())) {
            return;
        }
        int most = syntax.operands().labels().size();
        if (operands.size() > most) {
            throw Failure.usage("unexpected argument '" + operands.get(most) + "': the usage is " + synopsis());
        }
        if (syntax.operands().equals(Syntax.Operands.ID)) {
            if (operands.isEmpty()) {
                throw Failure.usage("an id is missing: write `" + command + " 12` or `" + command + " last`");
            }
            if (!operands.get(0).matches("last|\\d{1,18}")) {
                throw Failure.usage("'" + operands.get(0) + "' is not an id: give a number or `last`");
            }
        } else if (operands.size() < most
                && !syntax.operands().labels().get(operands.size()).startsWith("[")) {
            throw Failure.usage(
                    syntax.operands().labels().get(operands.size()) + " is missing: the usage is " + synopsis());
        }
    }

    private String synopsis() {
        List<String> words = new ArrayList<>(syntax.operands().labels());
        words.add(words.size() - (takesProgram() ? 1 : 0), "[options]");
        return command + " " + String.join(" ", words);
    }

    public String help() {
        spec.parser().separator(" ");
        spec.usageMessage()
                .width(HELP_WIDTH)
                .longOptionsMaxWidth(28)
                .sortOptions(false)
                .customSynopsis(synopsis())
                .description("", summary + ".", "");
        return new CommandLine(spec).getUsageMessage(CommandLine.Help.Ansi.OFF) + "\nExamples:\n"
                + syntax.examples().replaceAll("(?m)^(?=.)", "  ");
    }
}
