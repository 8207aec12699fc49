package pintail.orchestrator.map;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.resourcemanager.view.Ask;

/**
 * The shares that a framework asks for, and the status that it reports. {@code url}, {@code progress} and {@code note}
 * are as in {@link FrameworkView}.
 */
public record FrameworkStatus(
        List<Ask> asks, String url, @Nullable Double progress, String note) {
    public static final FrameworkStatus NONE = new FrameworkStatus(List.of(), "", null, "");

    public FrameworkStatus {
        asks = asks.stream().filter(ask -> ask.count() > 0).toList();
    }

    public Optional<Ask> ask(String key) {
        return asks.stream().filter(ask -> ask.key().equals(key)).findFirst();
    }

    public FrameworkStatus withAsks(List<Ask> changed) {
        return new FrameworkStatus(changed, url, progress, note);
    }

    public FrameworkStatus afterGrantOf(Ask granted) {
        return withAsks(asks.stream()
                .map(ask -> ask.equals(granted) ? ask.withCount(ask.count() - 1) : ask)
                .toList());
    }
}
