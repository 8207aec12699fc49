package pintail.jobdriver.child;

/** Says that a process without which a share cannot go on was killed. It ends the share as a crash. */
public final class ShareKilledException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ShareKilledException(String what) {
        super(what);
    }
}
