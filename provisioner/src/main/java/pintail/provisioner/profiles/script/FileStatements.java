package pintail.provisioner.profiles.script;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import pintail.provisioner.profiles.xml.Element;
import pintail.provisioner.profiles.xml.Text;

/** The shell text that a {@code <file>} stands for. */
public final class FileStatements {
    private static final Pattern PLAIN = Pattern.compile("[\\w./][\\w./:@+-]*");

    private FileStatements() {}

    public static Text of(Element file) {
        Text name = file.required("name");
        Text path = word(name);
        Text redirection = Text.literal(file.choice("mode", "create", "append").equals("append") ? " >> " : " > ")
                .then(path);
        Text body = file.text();
        Text statements = makeFolder(name);
        if (file.attribute("perms").isPresent()) {
            // Otherwise a secret could be read before the chmod.
            statements = statements.then("(umask 077 && touch ").then(path).then(")\n");
        }
        if (file.attribute("expr").isPresent()) {
            statements = statements
                    .then("{ ")
                    .then(file.required("expr"))
                    .then("\n}")
                    .then(redirection)
                    .then("\n");
        } else if (body.values().isEmpty() && body.toString().isBlank()) {
            statements = statements.then("touch ").then(path).then("\n");
        } else {
            statements = statements.then("cat").then(redirection).then(hereDocument(file, body.withoutMargins()));
        }
        return statements.then(change("chown", file, "owner", path)).then(change("chmod", file, "perms", path));
    }

    private static Text makeFolder(Text name) {
        String path = name.toString();
        if (!PLAIN.matcher(path).matches()) {
            return Text.literal("mkdir -p \"$(dirname -- ").then(word(name)).then(")\"\n");
        }
        int slash = path.lastIndexOf('/');
        return slash > 0 ? Text.literal("mkdir -p " + path.substring(0, slash) + "\n") : Text.EMPTY;
    }

    private static Text hereDocument(Element file, Text body) {
        boolean literal = file.choice("vars", "literal", "expanded").equals("literal");
        Optional<String> interpreter = interpreter(file, body);
        Text lines = body;
        if (interpreter.isPresent() && !body.values().isEmpty()) {
            lines = Text.literal(
                    literal
                            ? ProfileScriptWriter.write(interpreter.get(), body, file.location())
                            : body.plain("in a script with vars=\"expanded\""));
        }
        String delimiter = ProfileScriptWriter.delimiterFor(lines.toString());
        List<Text.Piece> pieces = lines.pieces();
        Text.Piece last = pieces.get(pieces.size() - 1);
        return Text.literal(literal ? " << '" + delimiter + "'\n" : " << " + delimiter + "\n")
                .then(lines)
                .then((last instanceof Text.Literal && last.text().endsWith("\n") ? "" : "\n") + delimiter + "\n");
    }

    /** Of a file that is itself a script. */
    private static Optional<String> interpreter(Element file, Text body) {
        if (body.pieces().get(0) instanceof Text.Literal start && start.text().startsWith("#!")) {
            return start.text().substring(2).lines().findFirst();
        }
        return file.required("name").toString().endsWith(".sh") ? Optional.of("sh") : Optional.empty();
    }

    private static Text change(String command, Element file, String key, Text path) {
        return file.attribute(key)
                .map(to -> Text.literal(command + " ")
                        .then(word(to))
                        .then(" ")
                        .then(path)
                        .then("\n"))
                .orElse(Text.EMPTY);
    }

    /** The author's own {@code $variables} still expand. */
    private static Text word(Text text) {
        return PLAIN.matcher(text.toString()).matches()
                ? Text.literal(text.toString())
                : Text.literal("\"").then(text).then("\"");
    }
}
