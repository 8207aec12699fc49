package pintail.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** {@link JsonBuffer} and {@link JsonScanner} agree with the mapper. */
class JsonByHandTest {
    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.oneOf(
                        Arbitraries.integers().between(0, 0x7F),
                        Arbitraries.integers().between(0, Character.MAX_CODE_POINT),
                        Arbitraries.of(0x22, 0x5C, 0x7D, 0x5D, 0x80, 0x7FF, 0x800, 0xD83D, 0xDE00, 0xFFFF, 0x10000))
                .map(Character::toString)
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }

    private static JsonScanner scanner(byte[] json) {
        return new JsonScanner(json, 0, json.length);
    }

    @Property(seed = "1")
    void eachReadsTheOthersStrings(@ForAll("texts") String text) {
        byte[] byHand = new JsonBuffer(0).string(text).toBytes();

        assertThat(Json.MAPPER.readValue(byHand, String.class)).isEqualTo(text);
        assertThat(scanner(byHand).string()).isEqualTo(text);
        assertThat(scanner(Json.MAPPER.writeValueAsBytes(text)).string()).isEqualTo(text);
    }

    @Property(seed = "2")
    void numbersAreDecimal(@ForAll int small, @ForAll long large) {
        assertThat(new JsonBuffer(0).number(small).raw(' ').number(large).toBytes())
                .isEqualTo((small + " " + large).getBytes(UTF_8));
    }

    @Property(tries = 200, seed = "3")
    void skipsAnyValueWhateverItsLayout(@ForAll("texts") String text, @ForAll boolean indented) {
        var writer = indented ? Json.MAPPER.writerWithDefaultPrettyPrinter() : Json.MAPPER.writer();
        List<Object> values = Arrays.asList(text, -1.5e-9, null, true, Map.of("k", List.of(text, Map.of())), List.of());
        byte[] json = writer.writeValueAsBytes(Map.of("values", values));
        JsonScanner scanner = scanner(json);
        List<Object> found = new ArrayList<>();

        scanner.expect('{');
        assertThat(scanner.nextField() && scanner.nameIs("values".getBytes(UTF_8)))
                .isTrue();
        for (scanner.expect('['); scanner.nextElement(); ) {
            int start = scanner.offset();
            scanner.skipValue();
            found.add(Json.MAPPER.readValue(json, start, scanner.offset() - start, Object.class));
        }

        assertThat(found).isEqualTo(values);
        assertThat(scanner.nextField()).isFalse();
    }

    @Example
    void refusesWhatIsCutShort() {
        for (String cut : List.of("", "\"a", "\"a\\\"", "{\"a\":[1]", "[\"]")) {
            assertThatThrownBy(() -> scanner(cut.getBytes(UTF_8)).skipValue())
                    .isInstanceOf(IllegalArgumentException.class);
        }
    }
}
