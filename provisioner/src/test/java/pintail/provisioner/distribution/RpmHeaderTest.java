package pintail.provisioner.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;

class RpmHeaderTest {
    private static final int NUMBER = 1006;
    private static final int TEXT = 1000;

    private static byte[] header(int number, String text) {
        byte[] string = (text + "\0").getBytes(UTF_8);
        ByteBuffer header = ByteBuffer.allocate(52 + string.length);
        IntStream.of(0x8eade801, 0, 2, 4 + string.length, NUMBER, 4, 0, 1, TEXT, 6, 4, 1, number)
                .forEach(header::putInt);
        return header.put(string).array();
    }

    private static List<Object> read(byte[] bytes) throws IOException, RpmHeader.Malformed {
        RpmHeader header = RpmHeader.read(new DataInputStream(new ByteArrayInputStream(bytes)));
        return List.of(header.number(NUMBER), header.text(TEXT));
    }

    @Property(seed = "1", tries = 200)
    void valuesReadBack(@ForAll int number, @ForAll @CharRange(from = ' ', to = 'ž') String text) throws Exception {
        assertThat(read(header(number, text))).containsExactly(Integer.toUnsignedLong(number), text);
    }

    @Property(seed = "2", tries = 500)
    void damageIsMalformedOrCutShortIfItIsNoticed(@ForAll @IntRange(max = 55) int place, @ForAll byte damage) {
        byte[] bytes = header(7, "vim");
        bytes[place] = damage;
        Throwable thrown = catchThrowable(() -> read(bytes));
        if (thrown != null) {
            assertThat(thrown).isInstanceOfAny(RpmHeader.Malformed.class, EOFException.class);
        }
    }
}
