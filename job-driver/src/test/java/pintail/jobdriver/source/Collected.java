package pintail.jobdriver.source;

import java.util.ArrayList;
import java.util.List;

/** All that a source has given. */
final class Collected implements Source.Sink {
    final List<String> items = new ArrayList<>();

    @Override
    public void add(String item) {
        items.add(item);
    }

    @Override
    public void pausing() {}
}
