package pintail.jobdriver.command;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pintail.jobdriver.child.Launcher;
import pintail.jobdriver.text.Reasons;
import pintail.protocol.Refusal;
import pintail.protocol.work.Delivery;
import pintail.protocol.work.Program;

/** Makes an item's command. An item is only ever a whole argument or a part of one, never shell text. */
final class CommandLine {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("[-+]?\\d+");

    private final Launcher launcher;
    private final List<Template> arguments = new ArrayList<>();
    private final List<Placeholder> numbers = new ArrayList<>();

    /** Refuses a program that could not run for any item. */
    CommandLine(Program program, Delivery.PerItem delivery, Launcher launcher) {
        this.launcher = launcher;
        boolean columns = delivery.columnSeparator() != null;
        if (!delivery.replace()) {
            addLiterally(program);
        } else if (program instanceof Program.Shell shell) {
            addShell(shell.text(), columns);
        } else {
            program.arguments().forEach(argument -> arguments.add(Template.parse(argument, columns)));
            if (arguments.get(0).isLiteral()) {
                arguments.set(
                        0, Template.literal(launcher.locate(program.arguments().get(0))));
            }
            if (arguments.stream().allMatch(Template::isLiteral)) {
                arguments.add(Template.of(Placeholder.ITEM));
            }
        }
    }

    private void addLiterally(Program program) {
        launcher.commandOf(program).forEach(argument -> arguments.add(Template.literal(argument)));
    }

    private void addShell(String text, boolean columns) {
        ShellScanner scanner = new ShellScanner(text, columns);
        List<ShellScanner.Site> sites = scanner.sites();
        String whole = text;
        if (sites.isEmpty()) {
            int end = scanner.lastWordEnd();
            if (end == 0) {
                throw Refusal.invalid("the shell text has no command");
            }
            whole = text.substring(0, end) + " " + text.substring(end);
            sites = List.of(
                    new ShellScanner.Site(end + 1, end + 1, Placeholder.ITEM, ShellScanner.Quoting.BARE, false));
        }
        List<Placeholder> parameters = Stream.concat(
                        Stream.of(Placeholder.ITEM), sites.stream().map(ShellScanner.Site::placeholder))
                .distinct()
                .toList();
        // The copy keeps placeholders right inside functions, and after shift or set.
        StringBuilder script = new StringBuilder("_ducc=(\"$@\"); ");
        int rest = 0;
        for (ShellScanner.Site site : sites) {
            script.append(whole, rest, site.start())
                    .append(site.quoting().before)
                    .append("${_ducc[" + parameters.indexOf(site.placeholder()) + "]}")
                    .append(site.quoting().after);
            rest = site.end();
            if (site.arithmetic()) {
                numbers.add(site.placeholder());
            }
        }
        addLiterally(new Program.Shell(script.append(whole.substring(rest)).toString()));
        parameters.forEach(parameter -> arguments.add(Template.of(parameter)));
    }

    /** Refuses an item that the command cannot be made for. */
    List<String> of(Fields item) {
        for (Placeholder number : numbers) {
            String value = number.valueIn(item);
            if (!WHOLE_NUMBER.matcher(value).matches()) {
                throw Refusal.invalid(
                        "'" + Reasons.quote(value, 80) + "' is not a whole number, which shell arithmetic needs");
            }
        }
        List<String> command = new ArrayList<>(arguments.size());
        arguments.forEach(argument -> command.add(argument.fill(item)));
        if (!arguments.get(0).isLiteral()) {
            command.set(0, launcher.locate(command.get(0)));
        }
        return command;
    }
}
