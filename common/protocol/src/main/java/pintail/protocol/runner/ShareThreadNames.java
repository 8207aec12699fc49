package pintail.protocol.runner;

import pintail.protocol.ShareId;

/** Names a runner's threads after their shares, so that an agent can tell in /proc whose thread waits for files. */
public final class ShareThreadNames {
    private ShareThreadNames() {}

    /** Linux keeps 15 characters of a name, so a long id is cut at its start. */
    public static String prefix(ShareId share) {
        String prefix = share + " ";
        return prefix.substring(Math.max(0, prefix.length() - 15));
    }
}
