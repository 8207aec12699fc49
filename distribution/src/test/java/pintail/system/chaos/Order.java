package pintail.system.chaos;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import pintail.protocol.Json;

/** One submission of the load. Its key is its idempotency key, its description, and part of each output. */
record Order(String key, Kind kind, int size) {
    enum Kind {
        PER_ITEM,
        STREAM,
        RESERVATION
    }

    /** Every run of an item or a program adds a line to {@code ran/KEY}. */
    private static final String PER_ITEM = "echo $2 >> ran/$1; sleep 0.3; printf %s $1:$2";

    private static final String STREAM = """
            while read -r line; do
                index=$(echo "$line" | tr -cd 0-9, | cut -d, -f1)
                echo $index >> ran/$1
                sleep 0.1
                printf '{"index": %s, "output": "%s"}\\n' $index $1:$index
            done
            """;
    private static final String PROGRAM = "echo 0 >> ran/$1; sleep $2; exit $2";

    static Order draw(int number, Kind kind, Random random) {
        int size = switch (kind) {
            case PER_ITEM -> random.nextInt(20, 100);
            case STREAM -> random.nextInt(50, 300);
            case RESERVATION -> random.nextInt(0, 6);
        };
        return new Order("order-" + number, kind, size);
    }

    boolean isJob() {
        return kind != Kind.RESERVATION;
    }

    String outputOf(long index) {
        return key + ":" + index;
    }

    String body(Path folder) {
        Map<String, Object> options = new HashMap<>(Map.of(
                "description",
                key,
                "working_directory",
                folder.toString(),
                "log_dir",
                "logs",
                "memory",
                "64M",
                "cpus",
                "0.5"));
        options.putAll(
                switch (kind) {
                    case PER_ITEM -> Map.of("command", sh(PER_ITEM, "{}"));
                    case STREAM -> Map.of("command", sh(STREAM, ""), "stream", true);
                    case RESERVATION -> Map.of("command", sh(PROGRAM, Integer.toString(size)), "kind", "reservation");
                });
        if (isJob()) {
            options.putAll(Map.of("range", "0-" + (size - 1), "processes", 2, "pipelines", 2));
        }
        return Json.write(options);
    }

    private List<String> sh(String script, String argument) {
        return List.of("sh", "-c", script, "sh", key, argument);
    }
}
