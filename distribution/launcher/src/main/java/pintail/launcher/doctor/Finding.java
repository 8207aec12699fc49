package pintail.launcher.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * The outcome of one check.
 *
 * @param subject what was checked: the command, this machine, the head or a node
 * @param advice what to do; empty if all is well
 */
record Finding(Status status, String check, String subject, String detail, String advice) {
    enum Status {
        OK,
        /** Work can run, but less well or not for long. */
        WARNING,
        PROBLEM;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Topic(String check, String subject) {
        Finding ok(String detail) {
            return new Finding(Status.OK, check, subject, detail, "");
        }

        Finding warning(String detail, String advice) {
            return new Finding(Status.WARNING, check, subject, detail, advice);
        }

        Finding problem(String detail, String advice) {
            return new Finding(Status.PROBLEM, check, subject, detail, advice);
        }
    }
}
