package pintail.frameworks.mesos;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pintail.orchestrator.map.FrameworkWorkload;
import pintail.orchestrator.map.MapIndex;
import pintail.orchestrator.map.Work;
import pintail.protocol.WorkId;
import pintail.protocol.work.FrameworkType;

/**
 * A Mesos framework's id. It holds its work's id and UUID, so that an id from another cluster or an earlier store names
 * nothing here.
 */
record FrameworkId(String value) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})-.*");

    static FrameworkId of(Work work) {
        return new FrameworkId(work.id() + "-" + work.uuid());
    }

    /** Empty unless it names a Mesos framework that has not ended. */
    Optional<Work> workIn(MapIndex map) {
        Matcher form = FORM.matcher(value);
        return form.matches()
                ? map.find(new WorkId(Long.parseLong(form.group(1))))
                        .filter(work -> work.active()
                                && work.workload().equals(new FrameworkWorkload(FrameworkType.MESOS))
                                && of(work).equals(this))
                : Optional.empty();
    }
}
