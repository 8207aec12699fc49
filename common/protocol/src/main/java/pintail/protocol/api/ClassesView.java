package pintail.protocol.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import pintail.protocol.UserName;

/**
 * The scheduling classes in force, as {@code GET /api/v1/classes/status} and {@code POST /api/v1/classes/reload}
 * answer.
 *
 * @param source the file that the classes in force came from, or {@code built in}
 * @param error why the file as it is now was refused, or empty
 * @param ignored keys in the file that have no effect, each with its line
 */
public record ClassesView(String source, String error, List<String> ignored, List<Entry> classes) {

    /** One class, as {@code GET /api/v1/classes} lists them. Without {@code users}, anyone may use it. */
    public record Entry(
            String name,
            String policy,
            int priority,
            int weight,
            String nodepool,
            @JsonProperty("default") boolean isDefault,
            List<UserName> users) {}
}
