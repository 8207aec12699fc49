package pintail.protocol.files;

import java.util.List;
import pintail.protocol.api.ComponentTiming;

/**
 * The times of a UIMA job's components. With {@code more}, these cover only some of the results so far: ask again at
 * once.
 */
public record TimingsPage(List<ComponentTiming> components, boolean more) {}
