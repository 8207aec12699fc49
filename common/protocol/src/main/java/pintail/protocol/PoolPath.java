package pintail.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** A quota pool's place in the tree, such as {@code root.main.batch}. */
public record PoolPath(@JsonValue String value) implements Comparable<PoolPath> {
    private static final int MAX_LEVELS = 16;
    private static final int MAX_NAME_LENGTH = 64;
    private static final int MAX_QUOTED = 200;
    private static final Pattern VALID =
            Pattern.compile("root(\\.[A-Za-z0-9_:#/@-]{1," + MAX_NAME_LENGTH + "}){0," + (MAX_LEVELS - 1) + "}");

    public static final PoolPath ROOT = new PoolPath("root");
    public static final PoolPath DEFAULT = new PoolPath("root.main.batch");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public PoolPath {
        if (!VALID.matcher(value).matches()) {
            throw Refusal.invalid("'" + Texts.abridged(value, MAX_QUOTED) + "' is not a pool: " + faultOf(value));
        }
    }

    private static String faultOf(String path) {
        String[] names = path.split("\\.", MAX_LEVELS + 1);
        if (names.length > MAX_LEVELS) {
            return "pools are at most " + MAX_LEVELS + " deep, root included";
        }
        return Arrays.stream(names).anyMatch(name -> name.length() > MAX_NAME_LENGTH)
                ? "a name has at most " + MAX_NAME_LENGTH + " characters"
                : "write it like root.main.batch, with names of ASCII letters, digits or _:#/@-";
    }

    /** The root is at 0, environments at 1 and their services' base pools at 2. */
    public int depth() {
        return (int) value.chars().filter(letter -> letter == '.').count();
    }

    public Optional<PoolPath> parent() {
        int dot = value.lastIndexOf('.');
        return dot < 0 ? Optional.empty() : Optional.of(new PoolPath(value.substring(0, dot)));
    }

    public PoolPath child(String name) {
        if (name.contains(".")) {
            throw Refusal.invalid("'" + Texts.oneLine(name) + "' is not a name: a dot parts the levels of a path");
        }
        return new PoolPath(value + "." + name);
    }

    /** The last level of the path. */
    public String name() {
        return value.substring(value.lastIndexOf('.') + 1);
    }

    /** As one segment of a URL. Servers refuse an escaped slash there, so {@code ~} stands for it. */
    public String toUrl() {
        return value.replace('/', '~').replace("#", "%23");
    }

    /** Reads a segment of a URL, once that is decoded. */
    public static PoolPath fromUrl(String segment) {
        return new PoolPath(segment.replace('~', '/'));
    }

    /** Whether {@code other} is this pool or beneath it. */
    public boolean contains(PoolPath other) {
        return contains(other.value);
    }

    public boolean contains(String path) {
        return path.startsWith(value) && (path.length() == value.length() || path.charAt(value.length()) == '.');
    }

    @Override
    public int compareTo(PoolPath other) {
        return value.compareTo(other.value);
    }

    @Override
    public String toString() {
        return value;
    }
}
