package pintail.protocol.command;

/**
 * What a placeholder stands for: a part of an item or of one of its columns, or the item's number.
 *
 * @param column from 1; 0 is the whole item
 * @param text as the user wrote it, for messages
 */
public record Placeholder(int column, Part part, String text) {
    public static final Placeholder ITEM = new Placeholder(0, Part.WHOLE, "{}");
    public static final Placeholder NUMBER = new Placeholder(0, Part.NUMBER, "{#}");

    public enum Part {
        WHOLE,
        WITHOUT_EXTENSION,
        NAME,
        NAME_WITHOUT_EXTENSION,
        FOLDER,
        /** The item's number from 1, whatever its text. */
        NUMBER
    }
}
