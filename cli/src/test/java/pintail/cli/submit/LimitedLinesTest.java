package pintail.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;
import pintail.protocol.items.ItemLimits;

class LimitedLinesTest {
    @Test
    void theLongestItemPassesAndALongerLineIsNamed() throws IOException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        LimitedLines lines = new LimitedLines(copy);
        String longest = "\uFEFF" + "x".repeat(ItemLimits.MAX_ITEM_BYTES) + "\r\n";

        lines.write(longest.getBytes(UTF_8));
        assertThat(copy.toString(UTF_8)).isEqualTo(longest);

        lines.write(new byte[ItemLimits.MAX_ITEM_BYTES]);
        assertThatIOException()
                .isThrownBy(() -> lines.write(new byte[5]))
                .withMessage("line 2 is over 64K, the limit for an item");
    }

    @Test
    void theMostItemsPassWithAHeadingAndNoMore() throws IOException {
        LimitedLines lines = new LimitedLines(OutputStream.nullOutputStream());
        byte[] thousand = "\n".repeat(1000).getBytes(UTF_8);
        for (long written = 0; written < ItemLimits.MAX_ITEMS; written += thousand.length) {
            lines.write(thousand);
        }
        lines.write('\n');

        assertThatIOException().isThrownBy(() -> lines.write('\n')).withMessageContaining("over 15,000,000 lines");
    }
}
