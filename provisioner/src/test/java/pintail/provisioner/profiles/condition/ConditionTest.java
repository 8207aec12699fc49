package pintail.provisioner.profiles.condition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.text.Refusal;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.SourceLocation;
import pintail.provisioner.profiles.xml.Text;

class ConditionTest {
    private static final Map<String, String> HOST =
            Map.of("major", "7", "ratio", "0.5", "x11", "On", "slim", "N", "appliance", "compute", "blank", "");

    private static Condition parse(String cond) {
        return new Condition(new Element(
                "edge", Map.of("cond", Text.literal(cond)), List.of(), new SourceLocation(Path.of("g.xml"), 4)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x11",
                "not slim",
                "not unknown",
                "not blank",
                "major >= 7",
                "major<10",
                "major == 7.0",
                "ratio < 1",
                "major > -1",
                "x11 == True",
                "appliance != 'devel-server'",
                "appliance == \"compute\"",
                "major != '7'",
                "unknown is None",
                "slim is not None",
                "x11 or slim and unknown",
                "not major == 6",
                "6 < major <= 7",
                "(unknown or major) == 7",
                "unknown < 7",
                "unknown != False",
                "appliance > 7"
            })
    void holdsAndItsNegationDoesNot(String cond) {
        assertThat(parse(cond).holds(HOST)).isTrue();
        assertThat(parse("not (" + cond + ")").holds(HOST)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a ==", "a = 1", "(a", "a b", "a is 3", "len(a)", "a in b", "'open", "a && b", "not"})
    void refusesWhatIsOutsideTheGrammar(String cond) {
        assertThatThrownBy(() -> parse(cond)).isInstanceOf(Refusal.class).hasMessageStartingWith("g.xml:4: bad cond");
    }

    @Test
    void refusesEndlessNesting() {
        assertThatThrownBy(() -> parse("(".repeat(100_000))).hasMessageContaining("more than 500 words");
    }

    record Expression(String text, boolean holds) {}

    @Provide
    Arbitrary<Expression> expressions() {
        Arbitrary<Expression> comparisons = Arbitraries.integers()
                .between(5, 9)
                .flatMap(bound -> Arbitraries.of(
                        new Expression("major < " + bound, 7 < bound),
                        new Expression("major>=" + bound, 7 >= bound),
                        new Expression(bound + " != major", bound != 7)));
        return Arbitraries.recursive(
                () -> comparisons,
                inner -> Combinators.combine(inner, inner, inner)
                        .as((a, b, c) -> new Expression(
                                "(" + a.text + " or not " + b.text + " and " + c.text + ")",
                                a.holds || (!b.holds && c.holds))),
                0,
                2);
    }

    @Property(seed = "1", tries = 200)
    void operatorsBindAsInPython(@ForAll("expressions") Expression expression) {
        assertThat(parse(expression.text).holds(HOST)).isEqualTo(expression.holds);
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(
                        "major", "x11", "not", "and", "or", "is", "None", "(", ")", "<", "==", "'", "'a'", "1e999",
                        "-.", "é")
                .list()
                .ofMinSize(1)
                .ofMaxSize(5)
                .map(words -> String.join(" ", words));
    }

    @Property(seed = "2", tries = 500)
    void anyTextIsAConditionOrIsRefused(@ForAll("jumbles") String cond) {
        Throwable thrown = catchThrowable(() -> parse(cond));
        if (thrown == null) {
            assertThat(parse("not (" + cond + ")").holds(HOST))
                    .isNotEqualTo(parse(cond).holds(HOST));
        } else {
            assertThat(thrown).isInstanceOf(Refusal.class).hasMessageStartingWith("g.xml:4: bad cond");
        }
    }
}
