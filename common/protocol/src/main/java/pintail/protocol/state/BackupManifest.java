package pintail.protocol.state;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * The last entry of a backup, which is a zip file. It names all the others.
 *
 * @param schema the last migration that the store had been through
 * @param tables in an order in which they can be loaded
 * @param files those of {@link #FILES} that the state folder had
 */
public record BackupManifest(
        int format, String schema, UUID cluster, Instant taken, List<Table> tables, List<String> files) {
    public static final int FORMAT = 1;
    public static final String ENTRY = "manifest.json";
    public static final List<String> FILES =
            List.of(StateFolder.SETTINGS, StateFolder.CLASSES, StateFolder.ADMINISTRATORS);

    /** Its entry has a line for each row: a JSON array in the order of {@code columns}. */
    public record Table(String name, List<String> columns, long rows) {}

    public static String entryOfTable(String name) {
        return "tables/" + name + ".jsonl";
    }

    public static String entryOfFile(String name) {
        return "files/" + name;
    }
}
