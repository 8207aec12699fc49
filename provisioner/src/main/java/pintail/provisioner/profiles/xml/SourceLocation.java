package pintail.provisioner.profiles.xml;

import java.nio.file.Path;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/** A line of a profile's file. */
public record SourceLocation(Path file, int line) {
    public Refusal fault(String cause) {
        return Refusal.invalid(say(cause));
    }

    public String say(String message) {
        return Texts.oneLine(this + ": " + message);
    }

    /** With only the file's own folder, for text that leaves the head. */
    public String abbreviated() {
        int names = file.getNameCount();
        return Texts.oneLine(file.subpath(Math.max(0, names - 2), names) + ":" + line);
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}
