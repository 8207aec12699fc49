package pintail.jobdriver.keeper;

import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.protocol.Json;
import pintail.protocol.Texts;
import pintail.protocol.service.InstanceReport;
import pintail.protocol.units.Durations;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** How one check ended. */
record Verdict(boolean passed, String note, InstanceReport.@Nullable Ask ask, InstanceReport.@Nullable Advice advice) {
    private static final int MOST_CHARACTERS = 200;
    private static final Pattern RELATIVE = Pattern.compile("[+-]\\d{1,9}");

    static final Verdict PASSED = new Verdict(true, "", null);

    Verdict {
        note = Texts.oneLine(note);
        if (note.length() > MOST_CHARACTERS) {
            note = note.substring(0, note.offsetByCodePoints(MOST_CHARACTERS - 2, -1)) + "...";
        }
    }

    Verdict(boolean passed, String note, InstanceReport.@Nullable Ask ask) {
        this(passed, note, ask, null);
    }

    static Verdict failed(String why) {
        return new Verdict(false, why, null);
    }

    static Verdict timedOut(Duration timeout) {
        return failed("no answer within " + Durations.format(timeout));
    }

    /** What the check said counts only if it is a JSON object. */
    static Verdict passed(String said) {
        JsonNode answer;
        try {
            answer = Json.MAPPER.readTree(Texts.withoutByteOrderMark(said));
        } catch (JacksonException plainText) {
            return PASSED;
        }
        JsonNode info = answer.path("info");
        String note = info.isString() ? info.stringValue() : answer.hasNonNull("info") ? info.toString() : "";
        return new Verdict(true, note, askIn(answer.path("instances")));
    }

    private static InstanceReport.@Nullable Ask askIn(JsonNode instances) {
        if (instances.isNumber() && instances.canConvertToExactIntegral() && instances.doubleValue() >= 0) {
            // The cast saturates, and the head bounds the count further.
            return new InstanceReport.Ask((int) instances.doubleValue(), false);
        }
        if (instances.isString() && RELATIVE.matcher(instances.stringValue()).matches()) {
            return new InstanceReport.Ask(Integer.parseInt(instances.stringValue()), true);
        }
        return null;
    }
}
