package pintail.jobdriver.uima;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.protocol.uima.UimaJob;

class ErrorWindowTest {
    /** An x is an item that fails, and an X one that also ends the process. */
    @ParameterizedTest
    @CsvSource({"1, 1, .X.X", "0, 1, xxxx", "2, 3, x..x.X", "3, 3, xx.xxX"})
    void aProcessEndsAtItsThresholdOfErrorsAmongItsLatestItems(int threshold, int size, String items) {
        ErrorWindow window = new ErrorWindow(new UimaJob.Window(threshold, size));

        List<Boolean> ends =
                items.chars().mapToObj(item -> window.exceededBy(item != '.')).toList();

        assertThat(ends).isEqualTo(items.chars().mapToObj(item -> item == 'X').toList());
    }
}
