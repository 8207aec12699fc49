package pintail.provisioner.profiles.xml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import pintail.protocol.text.Refusal;

/** Text that keeps what an author wrote apart from the attribute values in it, so that each value can be quoted. */
public record Text(List<Piece> pieces) implements Content {
    public static final Text EMPTY = new Text(List.of());

    /** A run of text from one source. */
    public sealed interface Piece {
        String text();
    }

    /** The author's own words. */
    public record Literal(String text) implements Piece {}

    /** A reference to an attribute, before a host is known. */
    public record Entity(String name, SourceLocation location) implements Piece {
        @Override
        public String text() {
            return "&" + name + ";";
        }
    }

    /** The value of the attribute {@code name}. */
    public record Value(String name, String text, SourceLocation location) implements Piece {
        private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_./:@+-]*");

        /** Whether it is free of quotes, blanks and whatever else could end a string or a statement. */
        public boolean isPlain() {
            return PLAIN.matcher(text).matches();
        }

        /** Never shows the value, which may be a secret. */
        public Refusal fault(String cause) {
            return location.fault("the value of " + name + " " + cause);
        }

        public void requirePlain(String where) {
            if (!isPlain()) {
                throw fault("cannot be quoted " + where + ", so it may have only letters, digits and _./:@+-");
            }
        }
    }

    public static Text literal(String text) {
        return new Text(List.of(new Literal(text)));
    }

    public static Text join(List<Text> texts) {
        List<Piece> joined = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        for (Text text : texts) {
            for (Piece piece : text.pieces) {
                if (piece instanceof Literal) {
                    run.append(piece.text());
                } else {
                    endRun(run, joined);
                    joined.add(piece);
                }
            }
        }
        endRun(run, joined);
        return new Text(List.copyOf(joined));
    }

    private static void endRun(StringBuilder run, List<Piece> pieces) {
        if (!run.isEmpty()) {
            pieces.add(new Literal(run.toString()));
            run.setLength(0);
        }
    }

    public Text then(Text more) {
        return join(List.of(this, more));
    }

    public Text then(String literal) {
        return then(literal(literal));
    }

    public Text resolve(Map<String, String> attributes) {
        List<Piece> resolved = new ArrayList<>();
        for (Piece piece : pieces) {
            if (piece instanceof Entity entity) {
                String value = attributes.get(entity.name);
                if (value == null) {
                    throw entity.location.fault(
                            "unknown entity " + entity.text() + ": set the attribute " + entity.name);
                }
                resolved.add(new Value(entity.name, value, entity.location));
            } else {
                resolved.add(piece);
            }
        }
        return new Text(List.copyOf(resolved));
    }

    public List<Value> values() {
        return pieces.stream()
                .filter(Value.class::isInstance)
                .map(Value.class::cast)
                .toList();
    }

    /** For a place where no value can be quoted. */
    public String plain(String where) {
        values().forEach(value -> value.requirePlain(where));
        return toString();
    }

    /** Without the blank rest of the start tag's line, and the blanks before the end tag. */
    public Text withoutMargins() {
        List<Piece> trimmed = new ArrayList<>(join(List.of(this)).pieces);
        int last = trimmed.size() - 1;
        if (last >= 0 && trimmed.get(last) instanceof Literal end) {
            int lineStart = end.text.lastIndexOf('\n') + 1;
            if (lineStart > 0 && end.text.substring(lineStart).isBlank()) {
                trimmed.set(last, new Literal(end.text.substring(0, lineStart)));
            }
        }
        if (last >= 0 && trimmed.get(0) instanceof Literal start) {
            trimmed.set(0, new Literal(start.text.replaceFirst("\\A[ \\t]*\\n", "")));
        }
        return new Text(List.copyOf(trimmed));
    }

    /** With nothing quoted. */
    @Override
    public String toString() {
        return pieces.stream().map(Piece::text).collect(Collectors.joining());
    }
}
