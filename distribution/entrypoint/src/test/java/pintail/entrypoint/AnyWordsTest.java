package pintail.entrypoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import pintail.cli.Subcommand;
import pintail.cli.SubcommandRunner;
import pintail.cli.shell.Exit;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.client.Failure;
import pintail.client.Generated;
import pintail.protocol.text.Refusal;

/** Whatever is typed gives arguments or a refusal, in every command. No command is run. */
class AnyWordsTest {
    private static final Arbitrary<String> VALUES = Generated.text(
            4,
            "1",
            "0",
            "-",
            ".",
            "9".repeat(20),
            "G",
            "m",
            "%",
            "=",
            ",",
            ":",
            "/",
            "a",
            "memory",
            "last",
            "none",
            " ",
            "'",
            "|",
            ">=",
            "é",
            "1e999",
            "pintail1.");

    record Line(Subcommand named, Command command, List<String> words) {}

    private static List<Line> commands() {
        List<Line> all = new ArrayList<>();
        for (Subcommand named : Subcommands.ALL) {
            Command command = named.create();
            Stream.concat(Stream.of(command), command.verbs().stream())
                    .forEach(each -> all.add(new Line(named, each, List.of())));
        }
        return all;
    }

    private static final List<Option<?>> OPTIONS = commands().stream()
            .<Option<?>>flatMap(line -> line.command().syntax().options().stream())
            .distinct()
            .toList();

    @Property(seed = "6", tries = 100)
    void everyOptionReadsOrRefusesAnyValue(@ForAll("values") String value) {
        for (Option<?> option : OPTIONS) {
            for (String name : option.names()) {
                try {
                    assertThat(option.parse(name, value)).isNotNull();
                } catch (Refusal refusal) {
                    assertThat(refusal.getMessage()).as(name).isNotBlank().doesNotContain("Exception");
                }
            }
        }
    }

    @Property(seed = "7", tries = 300)
    void anyLineIsReadOrIsWrongUsage(@ForAll("lines") Line line) {
        try {
            assertThat(SubcommandRunner.parser(line.named(), line.command())
                            .parse(line.words())
                            .operands())
                    .isSubsetOf(line.words());
        } catch (Failure failure) {
            assertThat(Exit.of(failure)).isEqualTo(Exit.USAGE);
            assertThat(failure.getMessage()).doesNotContain("Exception");
        }
    }

    @Provide
    Arbitrary<String> values() {
        return VALUES;
    }

    @Provide
    Arbitrary<Line> lines() {
        return Arbitraries.of(commands()).flatMap(line -> {
            List<String> names = new ArrayList<>(List.of("--", "-", "-h", "--json=", "--json=x", "--no", "@file"));
            line.command().syntax().options().forEach(option -> names.addAll(option.names()));
            return Arbitraries.oneOf(Arbitraries.of(names), VALUES)
                    .list()
                    .ofMaxSize(5)
                    .map(words -> new Line(line.named(), line.command(), words));
        });
    }
}
