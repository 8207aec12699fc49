package pintail.protocol.files;

import java.util.SortedMap;

/** A job's variables as its log folder keeps them for a retry. */
public record SavedEnvironment(SortedMap<String, String> variables) {
    public static final String FILE = "environment.json";

    /** Leaves out the variables, which hold people's passwords. */
    @Override
    public String toString() {
        return "SavedEnvironment";
    }
}
