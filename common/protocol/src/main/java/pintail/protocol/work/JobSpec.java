package pintail.protocol.work;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pintail.protocol.uima.UimaJob;

/**
 * What a job's driver and job processes need to know of its submission.
 *
 * @param header whether the source's first item is a heading to skip
 * @param pipelines items at once in one job process
 * @param retryOf the job whose items and successes this one takes over
 */
public record JobSpec(
        ItemSource source,
        boolean header,
        ItemInputMode delivery,
        int pipelines,
        FailureRules failures,
        @Nullable WorkFolder retryOf) {

    public Optional<UimaJob> uima() {
        return delivery instanceof ItemInputMode.Uima uima ? Optional.of(uima.job()) : Optional.empty();
    }

    public JobSpec with(ItemInputMode changed) {
        return new JobSpec(source, header, changed, pipelines, failures, retryOf);
    }

    public record FailureRules(int retries, @Nullable Duration itemTimeout, ErrorLimit maxErrors) {}
}
