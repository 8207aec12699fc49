package pintail.cli.shell;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.client.Generated;
import pintail.protocol.text.Refusal;

class PropertiesTextTest {
    @Property(seed = "1", tries = 300)
    void readsWhatJavaWritesHoweverItIsSaved(
            @ForAll("entries") Map<String, String> entries, @ForAll("lineEnds") String lineEnd) throws IOException {
        Properties properties = new Properties();
        entries.forEach(properties::setProperty);
        StringWriter text = new StringWriter();
        properties.store(text, "a comment \\");

        assertThat(PropertiesText.parse(text.toString().replace("\n", lineEnd + lineEnd), Set.of()))
                .isEqualTo(entries);
    }

    @Property(seed = "2", tries = 500)
    void blanksAtTheEndsOfLinesChangeNothing(@ForAll("noise") String noise, @ForAll("lineEnds") String lineEnd) {
        String clean = noise.lines().map(String::stripTrailing).collect(joining("\n", "", "\n"));

        assertThat(outcome(clean.replace("\n", lineEnd))).isEqualTo(outcome(clean));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            "sep = \\t"    | "\t"
            "sep = \\t  "  | "\t"
            "sep = \\ "    | " "
            "  sep \\    " | " "
            "sep=,\\  "    | ", "
            "sep=\\\\  "   | "\\"
            "sep=;  "      | ";"
            """)
    void aLiteralValueKeepsTheBlanksThatAreEscaped(String line, String value) {
        assertThat(PropertiesText.parse(line + "\r\nnext=1", Set.of("sep")))
                .isEqualTo(Map.of("sep", value, "next", "1"));
    }

    @Test
    void noBreakSpacesCountOnlyInsideAValue() {
        assertThat(PropertiesText.parse("_a_=_b_c_\nd_e_\\_\n__f".replace('_', '\u00A0'), Set.of()))
                .isEqualTo(Map.of("a", "b\u00A0c", "d", "e\u00A0f"));
    }

    private static Object outcome(String text) {
        try {
            return PropertiesText.parse(text, Set.of());
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageContaining("four hex digits");
            return "refused";
        }
    }

    @Provide
    Arbitrary<Map<String, String>> entries() {
        Arbitrary<String> texts = Generated.text(6, "a", " ", "\\", "=", ":", "#", "é", "日", "\n", "\t", "u0041")
                .map(String::strip);
        return Arbitraries.maps(texts, texts).ofMaxSize(4);
    }

    @Provide
    Arbitrary<String> noise() {
        return Generated.text(16, "a", "b", " ", "\\", "\\\n", "\n", "=", "#", "\\u", "0041");
    }

    @Provide
    Arbitrary<String> lineEnds() {
        return Arbitraries.of("\n", "\r\n", "\r", "  \n", "\t \r\n");
    }
}
