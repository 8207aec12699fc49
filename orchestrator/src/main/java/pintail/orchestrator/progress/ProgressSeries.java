package pintail.orchestrator.progress;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import pintail.protocol.Json;
import pintail.protocol.api.Throughput;
import pintail.protocol.work.ItemCounts;

/** A job's item counts since its start, in a bounded number of points that lie further apart as it ages. */
final class ProgressSeries {
    static final int MAX_POINTS = 238;

    /** Tenths of a second since the start, items done, and items failed: ints, for the sake of many jobs at once. */
    private static final int WIDTH = 3;

    private static final int TICK_MILLIS = 100;

    /** Just under a second, so that a sampler which comes each second is never too early. */
    private static final int FIRST_STEP = 8;

    private int[] points;

    ProgressSeries() {
        points = new int[0];
    }

    ProgressSeries(String json) {
        points = Json.read(json, int[].class);
    }

    /**
     * Returns whether the counts have changed. Each step of the job's age keeps one point, and a step doubles as
     * needed.
     */
    synchronized boolean add(Duration age, ItemCounts counts) {
        int time = (int) Math.min(Integer.MAX_VALUE, age.toMillis() / TICK_MILLIS);
        int step = stepAt(time);
        int last = points.length - WIDTH;
        int lastTime = last < 0 ? 0 : points[last];
        // A new head has old counts until the driver reports again.
        boolean stale = last >= 0 && counts.finished() < (long) points[last + 1] + points[last + 2];
        if (stale || time / step <= lastTime / step) {
            return false;
        }
        boolean changed = last < 0 ? counts.finished() > 0 : !holds(last, counts);
        if (!changed && last >= WIDTH && holds(last - WIDTH, counts)) {
            points[last] = time;
            return false;
        }
        if (step != stepAt(lastTime)) {
            thin(step);
        }
        int end = points.length;
        points = Arrays.copyOf(points, end + WIDTH);
        points[end] = time;
        points[end + 1] = Math.toIntExact(counts.done());
        points[end + 2] = Math.toIntExact(counts.failed());
        if (points.length > MAX_POINTS * WIDTH) {
            thin(step);
        }
        return changed;
    }

    private boolean holds(int point, ItemCounts counts) {
        return points[point + 1] == counts.done() && points[point + 2] == counts.failed();
    }

    private static int stepAt(int time) {
        int step = FIRST_STEP;
        while (time / step >= MAX_POINTS) {
            step *= 2;
        }
        return step;
    }

    private void thin(int step) {
        int end = 0;
        for (int point = 0; point < points.length; point += WIDTH) {
            if (end == 0 || points[point] / step > points[end - WIDTH] / step) {
                System.arraycopy(points, point, points, end, WIDTH);
                end += WIDTH;
            }
        }
        points = Arrays.copyOf(points, end);
    }

    synchronized List<Throughput.Point> since(Instant start) {
        return IntStream.iterate(0, point -> point < points.length, point -> point + WIDTH)
                .mapToObj(point -> new Throughput.Point(
                        start.plusMillis((long) points[point] * TICK_MILLIS), points[point + 1], points[point + 2]))
                .toList();
    }

    synchronized boolean isEmpty() {
        return points.length == 0;
    }

    synchronized String json() {
        return Json.write(points);
    }
}
