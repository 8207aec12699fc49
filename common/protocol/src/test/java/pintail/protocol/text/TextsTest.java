package pintail.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextsTest {
    @Test
    void aLineBreakAndItsBlanksBecomeOneBlank() {
        assertThat(Texts.oneLine(" a  b \r\n\t c\u2028d\u001b\n")).isEqualTo("a  b c d");
    }

    @Test
    void aMillionBlanksStayAsTheyAre() {
        String roomy = "a" + " ".repeat(1_000_000) + "b";

        assertThat(Texts.oneLine(roomy)).isEqualTo(roomy);
    }

    @Test
    void onlyATextThatLosesCharactersIsMarkedAsAbridged() {
        assertThat(Texts.abridged("a\nbcd", 3)).isEqualTo("a b...");
        assertThat(Texts.abridged("😀😀😀", 3)).isEqualTo("😀😀😀");
        assertThat(Texts.abridged("😀😀😀", 2)).isEqualTo("😀😀...");
    }

    @Test
    void blanksAndCommasBothPartAList() {
        assertThat(Texts.listed(" a,b ,\tc\u00A0d\r\n")).containsExactly("a", "b", "c", "d");
    }
}
