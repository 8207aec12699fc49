package pintail.uima;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Base64;

/** An error in the user's JVM, with a message for the user. */
final class Fault extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int MAX_CAUSES = 20;
    private static final int MAX_TRACE_LENGTH = 4000;
    private static final int MAX_PACKED_LENGTH = 256 << 10;

    static final String WITHOUT_UIMA_AS =
            "which needs UIMA-AS, and Pintail has none: import that engine's own descriptor into the aggregate,"
                    + " or run it behind HTTP with `ducc service register` and call it from an annotator";

    Fault(String message) {
        super(message);
    }

    /** {@code doing} is such as "the reader failed". */
    Fault(String doing, Throwable cause) {
        super(doing + ": " + summary(cause), cause);
    }

    /** Puts the whole trace in the log, and returns one line. */
    static String report(Throwable failure) {
        if (!(failure instanceof Fault) || failure.getCause() != null) {
            System.err.print(trace(failure));
        }
        return summary(failure);
    }

    /** UIMA wraps an exception several times over, and only the innermost says what happened. */
    static String summary(Throwable failure) {
        Throwable root = rootOf(failure);
        String message = String.valueOf(root.getMessage());
        if (root instanceof Fault) {
            return message;
        }
        if (root instanceof ClassNotFoundException || root instanceof NoClassDefFoundError) {
            // UIMA 3 puts the name in brackets, amid a list of class loaders.
            String name = message.replaceFirst("(?s)^Class \\[(.*?)].*", "$1").replace('/', '.');
            boolean asynchronous =
                    name.startsWith("org.apache.uima.aae.") || name.startsWith("org.apache.uima.adapter.jms.");
            return asynchronous
                    ? "it uses " + name + ", " + WITHOUT_UIMA_AS
                    : "the class " + name + " is not on the classpath";
        }
        boolean explained = root instanceof FileNotFoundException
                || root.getClass().getName().startsWith("org.apache.uima.");
        return cut(explained && root.getMessage() != null ? message : root.toString());
    }

    private static Throwable rootOf(Throwable failure) {
        Throwable root = failure;
        for (int depth = 0; !(root instanceof Fault) && root.getCause() != null && depth < MAX_CAUSES; depth++) {
            root = root.getCause();
        }
        return root;
    }

    /** The start of the innermost trace. */
    static String origin(Throwable failure) {
        return cut(trace(rootOf(failure))).trim();
    }

    private static String cut(String text) {
        return text.length() > MAX_TRACE_LENGTH ? text.substring(0, MAX_TRACE_LENGTH) + "..." : text;
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    /** For the error handler, which runs in another JVM of the same user. Empty if it cannot travel. */
    static String pack(Throwable failure) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(failure);
        } catch (IOException | RuntimeException unserializable) {
            return "";
        }
        return bytes.size() > MAX_PACKED_LENGTH ? "" : Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** What did not travel is stood in for by its text. */
    static Exception unpack(String packed, String text) {
        try (ObjectInputStream objects = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            Throwable failure = (Throwable) objects.readObject();
            return failure instanceof Exception ? (Exception) failure : new RuntimeException(failure);
        } catch (IOException | ClassNotFoundException absent) {
            return new RuntimeException(text);
        }
    }
}
