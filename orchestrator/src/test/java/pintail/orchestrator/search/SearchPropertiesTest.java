package pintail.orchestrator.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import pintail.protocol.api.WorkQuery;
import pintail.protocol.text.Refusal;

class SearchPropertiesTest {
    @Property(seed = "1", tries = 100)
    void wordsAreTheSameInAnyCaseAndSpacing(
            @ForAll @Size(max = 5)
                    List<@Chars({'a', 'é', '7', '%', '_', '\''}) @StringLength(min = 1, max = 6) String> words,
            @ForAll @Chars({' ', '\t', '\n', '\u00A0'}) @StringLength(min = 1, max = 3) String gap) {
        String typed = gap + String.join(gap, words).toUpperCase(Locale.ROOT) + gap;

        assertThat(Search.of(new WorkQuery(typed, null, null, null, null, null, null, null, null))
                        .filter()
                        .words())
                .isEqualTo(words.stream().distinct().toList());
    }

    @Property(seed = "1", tries = 200)
    void anyChoiceIsTakenWithinBoundsOrRefusedAsInvalid(
            @ForAll @StringLength(max = 2) String pool,
            @ForAll @StringLength(max = 1) String sort,
            @ForAll long offset,
            @ForAll int limit) {
        try {
            Search search = Search.of(new WorkQuery("", "", "", "", pool, sort, "", offset, limit));
            assertThat(search.limit()).isBetween(1, 1000);
            assertThat(search.offset()).isNotNegative();
        } catch (Refusal refusal) {
            assertThat(refusal.code()).isEqualTo(Refusal.Code.INVALID);
        }
    }
}
