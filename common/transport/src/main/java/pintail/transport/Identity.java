package pintail.transport;

import java.util.Locale;
import pintail.protocol.NodeName;
import pintail.protocol.ShareId;
import pintail.protocol.UserName;
import pintail.protocol.work.Role;

/** The principal that a token authenticates: the head, {@code node:n1}, {@code share:12.3} or {@code user:ops}. */
public record Identity(Kind kind, String name) {
    public static final Identity HEAD = new Identity(Kind.HEAD, "");

    public static final Identity JOINER = new Identity(Kind.JOINER, "");

    public enum Kind {
        HEAD,
        NODE,
        DRIVER,
        /** A job process, or the sidecar of a service's instance. */
        SHARE,
        USER,
        /** A machine with a join token. */
        JOINER,
        /** An application's master. */
        MASTER;

        public boolean usesBroker() {
            return this != USER && this != JOINER && this != MASTER;
        }
    }

    public static Identity of(NodeName node) {
        return new Identity(Kind.NODE, node.value());
    }

    public static Identity of(ShareId share, Role role) {
        return new Identity(role == Role.DRIVER ? Kind.DRIVER : Kind.SHARE, share.toString());
    }

    public static Identity of(UserName user) {
        return new Identity(Kind.USER, user.value());
    }

    static Identity parse(String text) {
        int colon = text.indexOf(':');
        return new Identity(Kind.valueOf(text.substring(0, colon).toUpperCase(Locale.ROOT)), text.substring(colon + 1));
    }

    /** Whether it is a driver, a job process or a sidecar. */
    public boolean isShare() {
        return kind == Kind.DRIVER || kind == Kind.SHARE;
    }

    public NodeName node() {
        return new NodeName(nameOf(Kind.NODE));
    }

    public ShareId share() {
        return ShareId.parse(kind == Kind.DRIVER ? name : nameOf(Kind.SHARE));
    }

    public UserName user() {
        return new UserName(nameOf(Kind.USER));
    }

    private String nameOf(Kind expected) {
        if (kind != expected) {
            throw new IllegalStateException(this + " is not a " + expected);
        }
        return name;
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + name;
    }
}
