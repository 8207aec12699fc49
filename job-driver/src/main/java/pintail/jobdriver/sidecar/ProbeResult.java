package pintail.jobdriver.sidecar;

import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Json;
import pintail.protocol.service.InstanceReport.Advice;
import pintail.protocol.service.InstanceReport.Ask;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Durations;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The result of one health check. */
record ProbeResult(
        boolean passed,
        String note,
        @Nullable Ask ask,
        @Nullable Advice advice) {
    private static final int MAX_CHARACTERS = 200;
    private static final Pattern RELATIVE = Pattern.compile("[+-]\\d{1,9}");

    static final ProbeResult PASSED = new ProbeResult(true, "", null);

    ProbeResult {
        note = Texts.oneLine(note);
        if (note.length() > MAX_CHARACTERS) {
            note = note.substring(0, note.offsetByCodePoints(MAX_CHARACTERS - 2, -1)) + "...";
        }
    }

    ProbeResult(boolean passed, String note, @Nullable Ask ask) {
        this(passed, note, ask, null);
    }

    static ProbeResult failed(String why) {
        return new ProbeResult(false, why, null);
    }

    static ProbeResult timedOut(Duration timeout) {
        return failed("no answer within " + Durations.format(timeout));
    }

    /** What the check said counts only if it is a JSON object. */
    static ProbeResult passed(String said) {
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(Texts.withoutByteOrderMark(said));
        } catch (JacksonException plainText) {
            return PASSED;
        }
        JsonNode info = answer.path("info");
        String note = info.isString() ? info.stringValue() : answer.hasNonNull("info") ? info.toString() : "";
        return new ProbeResult(true, note, askIn(answer.path("instances")));
    }

    private static @Nullable Ask askIn(JsonNode instances) {
        if (instances.isNumber() && instances.canConvertToExactIntegral() && instances.doubleValue() >= 0) {
            // The cast saturates, and the head bounds the count further.
            return new Ask((int) instances.doubleValue(), false);
        }
        if (instances.isString() && RELATIVE.matcher(instances.stringValue()).matches()) {
            return new Ask(Integer.parseInt(instances.stringValue()), true);
        }
        return null;
    }
}
