package pintail.jobdriver.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import pintail.jobdriver.text.Columns;
import pintail.protocol.items.ItemLimits;
import pintail.protocol.text.Refusal;

class ItemLinesTest {
    private static final ItemLines PLAIN = new ItemLines("list", true, null);
    private static final ItemLines EXACT = new ItemLines("list", false, null);
    private static final ItemLines CSV = new ItemLines("list", true, new Columns(",", true));
    private static final ItemLines TSV = new ItemLines("list", true, new Columns("\t", true));

    private static List<String> read(ItemLines lines, byte[] content) throws IOException {
        Collected sink = new Collected();
        lines.read(new ByteArrayInputStream(content), sink);
        return sink.items;
    }

    private static List<String> read(ItemLines lines, String content) throws IOException {
        return read(lines, content.getBytes(UTF_8));
    }

    @Property(tries = 300, seed = "1")
    void itemsAreTheSameHoweverTheyWereSaved(
            @ForAll @Size(max = 8) List<@Chars({'a', ' ', '"', ',', 'é', '東'}) @StringLength(max = 6) String> starts,
            @ForAll Random random)
            throws IOException {
        List<String> items = starts.stream().map(start -> start + "z").toList();
        List<String> ends = List.of("\n", "\r\n", "  \n", "\t \r\n", "\n\n", "\n \t\n", "\r\n\uFEFF");
        StringBuilder saved = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "");
        items.forEach(item -> saved.append(item).append(ends.get(random.nextInt(ends.size()))));

        assertThat(read(PLAIN, saved.toString())).isEqualTo(items);
        assertThat(read(PLAIN, saved.toString().stripTrailing())).isEqualTo(items);
    }

    @Property(tries = 300, seed = "2")
    void anyTextGivesCleanItemsOrNamesALine(
            @ForAll @Chars({'a', ' ', '\t', '"', ',', '\n', '\r'}) @StringLength(max = 12) String text)
            throws IOException {
        try {
            assertThat(read(CSV, text)).allMatch(item -> item.matches("[^\r\n]*[^\\s]"));
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageMatching("line \\d+ of list .*(carriage return|quote).*");
        }
    }

    @Test
    void exactLinesLoseOnlyTheirEnds() throws IOException {
        assertThat(read(EXACT, "\uFEFFa \r\n\n\t\n\"b")).containsExactly("a ", "\t", "\"b");
    }

    @Test
    void aTableKeepsItsEmptyLastColumnsButNotItsEmptyRows() throws IOException {
        String table = "a\tb  \n\t\nc\t \n";
        assertThat(read(TSV, table)).containsExactly("a\tb", "c\t");
        assertThat(read(PLAIN, table)).containsExactly("a\tb", "c\t");
        assertThat(read(CSV, "a, \n,\n\"\",\"\"\n\"b \" \n")).containsExactly("a,", "\"b \"");
    }

    @Test
    void aFirstLineThatNamesTheSeparatorIsNoItem() throws IOException {
        assertThat(read(CSV, "sep=,\r\na,b\r\nsep=,")).containsExactly("a,b", "sep=,");
    }

    @Test
    void aBadLineIsNamed() throws IOException {
        String longest = "x".repeat(ItemLimits.MAX_ITEM_BYTES);
        assertThat(read(PLAIN, "\uFEFF" + longest + "\r\n")).containsExactly(longest);
        assertThatThrownBy(() -> read(PLAIN, "a\n" + longest + "x")).hasMessageMatching("line 2 .* over 64K.*");
        assertThatThrownBy(() -> read(PLAIN, "a\n".getBytes(UTF_16LE))).hasMessageMatching("line 1 .* NUL .*UTF-16.*");
        assertThatThrownBy(() -> read(PLAIN, "a\rb\r")).hasMessageMatching("line 1 .* carriage return.*");
        assertThatThrownBy(() -> read(PLAIN, "a\r".repeat(50_000))).hasMessageMatching("line 1 .* carriage return.*");
        assertThatThrownBy(() -> read(PLAIN, "café".getBytes(ISO_8859_1))).hasMessageMatching("line 1 .* not UTF-8.*");
        assertThatThrownBy(() -> read(CSV, "a,b\nc,\"two\nlines\""))
                .hasMessageMatching("line 2 .* column 2 .* cannot span lines.*");
    }
}
