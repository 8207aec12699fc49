package pintail.system.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import pintail.protocol.Json;

/** What a command did. */
public record Outcome(int code, String out, String err) {
    public Outcome succeeded() {
        assertThat(code)
                .as("exit code of a command that printed%n%s%s", out, err)
                .isZero();
        return this;
    }

    public <T> T json(Class<T> type) {
        return Json.read(out, type);
    }

    public <T> List<T> jsonLines(Class<T> type) {
        return out.lines().map(line -> Json.read(line, type)).toList();
    }

    /** A daemon's last line names the cause, after whatever it has logged. */
    public void refusedLast(int expectedCode, String cause) {
        assertThat(err.lines()).as(err).last().asString().contains(cause);
        assertThat(code).isEqualTo(expectedCode);
    }

    /** One line on stderr that names the cause, and nothing on stdout. */
    public void refused(int expectedCode, String cause) {
        assertThat(err.lines()).singleElement().asString().contains(cause);
        assertThat(out).isEmpty();
        assertThat(code).isEqualTo(expectedCode);
    }
}
