package pintail.jobdriver.uima;

import pintail.protocol.text.Texts;
import pintail.uima.Frame;

/**
 * A UIMA job's item, whose text is these three on a line each.
 *
 * @param digest empty if the CAS could not be sent
 * @param content the packed CAS, or else why not
 */
public record CasItem(String name, String digest, String content) {
    static CasItem of(Frame frame) {
        String name = Texts.oneLine(frame.text(0));
        return frame.kind() == Frame.Kind.ITEM
                ? new CasItem(name, frame.text(1), frame.text(2))
                : new CasItem(name, "", frame.text(1));
    }

    public static CasItem parse(String text) {
        String[] lines = text.split("\n", 3);
        return new CasItem(lines[0], lines[1], lines[2]);
    }

    public String text() {
        return name + "\n" + digest + "\n" + content;
    }

    boolean sendable() {
        return !digest.isEmpty();
    }
}
