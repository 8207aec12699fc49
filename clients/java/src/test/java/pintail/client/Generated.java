package pintail.client;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** What property tests share. */
public final class Generated {
    private Generated() {}

    /** Up to {@code most} of the pieces, run together: random letters would seldom reach a parser's rules. */
    public static Arbitrary<String> text(int most, String... pieces) {
        return Arbitraries.of(pieces).list().ofMaxSize(most).map(chosen -> String.join("", chosen));
    }
}
