package pintail.jobdriver.source;

import java.io.IOException;
import pintail.jobdriver.text.CasItem;
import pintail.jobdriver.uima.DriverUserJvm;

/** The CASes of a UIMA collection reader. */
public record ReaderSource(DriverUserJvm guest) implements Source {
    @Override
    public void read(Sink sink) throws IOException, InterruptedException {
        guest.startReading();
        for (CasItem item = guest.nextItem(); item != null; item = guest.nextItem()) {
            sink.add(item.text());
            if (!guest.hasItemAtHand()) {
                sink.pausing();
            }
        }
    }

    @Override
    public void abandon() {
        guest.expectEnd();
    }
}
