package pintail.jobdriver.source;

import java.io.IOException;
import pintail.jobdriver.text.CasItem;
import pintail.jobdriver.uima.DriverUserJvm;

/** Gives as items the CASes of a UIMA collection reader. */
public record ReaderSource(DriverUserJvm userJvm) implements Source {
    @Override
    public void read(Sink sink) throws IOException, InterruptedException {
        userJvm.startReading();
        for (CasItem item = userJvm.nextItem(); item != null; item = userJvm.nextItem()) {
            sink.add(item.text());
            if (!userJvm.hasItemAtHand()) {
                sink.pausing();
            }
        }
    }

    @Override
    public void abandon() {
        userJvm.expectEnd();
    }
}
