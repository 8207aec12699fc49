package pintail.webserver.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import pintail.protocol.Json;
import pintail.protocol.text.Refusal;

class RequestTextTest {
    record Order(String name, int uses) {}

    private static Order read(byte[] body) throws IOException {
        return Bodies.readStrict(new ByteArrayInputStream(body), Order.class);
    }

    @Property(seed = "1", tries = 50)
    void aBodyReadsTheSameAsAnEditorSavesIt(@ForAll @StringLength(max = 20) String name, @ForAll int uses)
            throws IOException {
        Order order = new Order(name, uses);

        assertThat(read(("\uFEFF" + Json.write(order) + "\r\n").getBytes(UTF_8)))
                .isEqualTo(order);
    }

    @Property(seed = "1", tries = 300)
    void aBodyWithAWrongByteIsReadOrRefusedInOneLine(@ForAll @IntRange(max = 23) int place, @ForAll byte wrong)
            throws IOException {
        byte[] body = "{\"name\":\"ann\",\"uses\":12}".getBytes(UTF_8);
        body[place] = wrong;
        try {
            assertThat(read(body))
                    .matches(order -> order.uses() == 12 || order.name().equals("ann"));
        } catch (Refusal refusal) {
            assertThat(refusal.code()).isEqualTo(Refusal.Code.INVALID);
            assertThat(refusal.getMessage()).hasLineCount(1);
        }
    }

    @Property(seed = "1", tries = 50)
    void aTokenIsFoundOnlyAfterItsScheme(
            @ForAll @AlphaChars @StringLength(min = 1, max = 20) String token,
            @ForAll @IntRange(min = 1, max = 3) int blanks,
            @ForAll boolean loud) {
        assertThat(BearerToken.in((loud ? "BEARER" : "bearer") + " ".repeat(blanks) + token + " "))
                .contains(token);
        assertThat(BearerToken.in("Basic " + token)).isEmpty();
        assertThat(BearerToken.in(token)).isEmpty();
    }
}
