package pintail.jobdriver.journal;

import java.io.IOException;

/** Says that part of a journal or a spool is not as it was written. The rest may still be read. */
public final class DamageException extends IOException {
    private static final long serialVersionUID = 1;

    public DamageException(String message) {
        super(message);
    }
}
