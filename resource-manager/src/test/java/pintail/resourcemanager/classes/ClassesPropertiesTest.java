package pintail.resourcemanager.classes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import pintail.protocol.text.Refusal;

class ClassesPropertiesTest {
    private static Classes parse(Map<String, String> files) {
        return ClassesParser.parse("ducc.classes", name -> Optional.ofNullable(files.get(name)))
                .orElseThrow()
                .classes();
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Property(seed = "1", tries = 200)
    void theLayoutChangesNothing(
            @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 1, max = 1_000_000) Integer> weights,
            @ForAll Random random) {
        Supplier<String> lineEnd = () -> pick(random, "\n", "\r\n", "\r", " \t\n\n", " # é } \u2028 x\n");
        StringBuilder classes = new StringBuilder(pick(random, "", "\uFEFF") + "Nodepool all { nodefile all.nodes }\n");
        StringBuilder hosts = new StringBuilder(pick(random, "", "\uFEFF"));
        for (int index = 0; index < weights.size(); index++) {
            classes.append("Class équipe" + index + pick(random, "{", " {\n"));
            for (String entry : List.of("policy FAIR_SHARE", "nodepool all", "weight " + weights.get(index))) {
                classes.append(entry.replace(" ", pick(random, " ", "=", " = ", "\t", "\u00A0")))
                        .append(pick(random, ";", lineEnd.get()));
            }
            classes.append("}").append(lineEnd.get());
            hosts.append(pick(random, "n", " N")).append(index).append(lineEnd.get());
        }
        Classes parsed = parse(Map.of("ducc.classes", classes.toString(), "all.nodes", hosts.toString()));

        assertThat(parsed.classes().values())
                .extracting(SchedulingClass::weight)
                .isEqualTo(weights);
        assertThat(parsed.nodepools().get(0).hosts())
                .isEqualTo(IntStream.range(0, weights.size())
                        .mapToObj(index -> "n" + index)
                        .toList());
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(
                        "Class b a {",
                        "Nodepool q {",
                        "User u {",
                        "}",
                        "{",
                        ";",
                        "=",
                        "\n",
                        "#",
                        "parent",
                        "p",
                        "a",
                        "b",
                        "weight",
                        "-1",
                        "9999999999",
                        "nodefile",
                        "n",
                        "n.regex",
                        "import",
                        "domain",
                        "(",
                        "max-allotment")
                .list()
                .ofMaxSize(7)
                .map(words -> String.join(" ", words));
    }

    @Property(seed = "2", tries = 500)
    void anyTextGivesClassesOrNamesItsLine(@ForAll("jumbles") String jumble, @ForAll @IntRange(max = 2) int place) {
        String[] texts = {"", "", ""};
        texts[place] = jumble;
        String classes =
                "Nodepool p { nodefile n } Nodepool r { nodefile n.regex }\nClass a { policy RESERVE; nodepool p }\n";
        try {
            assertThat(parse(Map.of("ducc.classes", classes + texts[0], "n", texts[1], "n.regex", texts[2]))
                            .classes())
                    .containsKey("a");
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageMatching("(ducc.classes|n|n.regex) line \\d+: .+");
        }
    }
}
