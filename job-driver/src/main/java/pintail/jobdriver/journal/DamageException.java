package pintail.jobdriver.journal;

import java.io.IOException;

/** Thrown where part of a journal or a spool is corrupt. The rest may still be read. */
public final class DamageException extends IOException {
    private static final long serialVersionUID = 1;

    public DamageException(String message) {
        super(message);
    }
}
