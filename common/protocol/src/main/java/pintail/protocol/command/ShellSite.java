package pintail.protocol.command;

/**
 * A place in bash text where a value goes, as {@link ShellLexer} found it.
 *
 * @param evaluated whether bash would evaluate the value as arithmetic, however it is quoted
 * @param commandStart the offset of the simple command that it is in
 * @param parameterBefore such as {@code $name} or a lone {@code $}, if that ends where the site starts; else empty
 */
public record ShellSite(
        int start,
        int end,
        Context context,
        Enclosure enclosure,
        boolean evaluated,
        int commandStart,
        String parameterBefore) {

    /** How the text around a site is quoted. */
    public enum Context {
        BARE,
        DOUBLE,
        SINGLE,
        DOLLAR_SINGLE,
        ARITHMETIC,
        HERE_DOCUMENT,
        QUOTED_HERE_DOCUMENT,
        /** The word after {@code <<}. */
        DELIMITER,
        COMMENT,
        /** Just after a backslash. */
        ESCAPED;

        /** Quotes an expansion such as <code>${name}</code>, so that here it gives exactly the variable's value. */
        public String quote(String expansion) {
            return switch (this) {
                case BARE -> '"' + expansion + '"';
                case SINGLE -> "'\"" + expansion + "\"'";
                case DOLLAR_SINGLE -> "'\"" + expansion + "\"$'";
                case DOUBLE, ARITHMETIC, HERE_DOCUMENT, QUOTED_HERE_DOCUMENT, DELIMITER, COMMENT, ESCAPED -> expansion;
            };
        }
    }

    /** The innermost <code>${...}</code> or {@code ((...))} around a site, even with a command substitution between. */
    public enum Enclosure {
        NONE,
        BRACES,
        ARITHMETIC
    }

    ShellSite asEvaluated() {
        return new ShellSite(start, end, context, enclosure, true, commandStart, parameterBefore);
    }
}
