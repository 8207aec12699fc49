package pintail.jobdriver.text;

/**
 * A UIMA job's item, whose text is these three on a line each.
 *
 * @param digest empty if the CAS could not be sent
 * @param content the packed CAS, or else why not
 */
public record CasItem(String name, String digest, String content) {
    public static CasItem parse(String text) {
        String[] lines = text.split("\n", 3);
        return new CasItem(lines[0], lines[1], lines[2]);
    }

    public String text() {
        return name + "\n" + digest + "\n" + content;
    }

    public boolean sendable() {
        return !digest.isEmpty();
    }
}
