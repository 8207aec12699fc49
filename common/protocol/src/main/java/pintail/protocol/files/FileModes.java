package pintail.protocol.files;

/** The permissions that a umask leaves, for programs that cannot change their own. */
public final class FileModes {
    private FileModes() {}

    /** Such as {@code rwxr-x---}. */
    public static String symbolic(int mode, int umask) {
        StringBuilder text = new StringBuilder();
        for (int place = 0; place < 9; place++) {
            text.append((mode & ~umask & (0400 >> place)) == 0 ? '-' : "rwx".charAt(place % 3));
        }
        return text.toString();
    }
}
