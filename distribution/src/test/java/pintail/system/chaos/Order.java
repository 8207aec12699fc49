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
        /** Shell text whose output passes through tee, and is saved in a file. */
        OUTPUT,
        STREAM,
        BATCH,
        RESERVATION
    }

    /**
     * Every run of an item or a program adds a line to {@code ran/KEY}. On SIGTERM each gives a partial result and claims
     * success. The first run of item 3 hangs until something stops it, its timeout at the latest.
     */
    private static final String WORK = """
            work() {
                echo $2 >> ran/$1
                if [ $2 = 3 ] && mkdir ran/$1.hung 2>/dev/null; then sleep 300; else sleep $3; fi & wait $!
            }
            """;

    private static final String PER_ITEM = WORK + "trap 'exit 0' TERM; printf $1; work $1 $2 0.3; printf :$2";
    private static final String WORKER = WORK + """
            answer() {
                results=$(for i in $indexes; do printf '{"index": %s, "output": "%s"}\\n' $i $key${1:+:$i}; done | paste -sd,)
                if [ $batched ]; then echo "{\\"results\\": [$results]}"; else echo "$results"; fi
            }
            key=$1 batched=$2
            trap 'answer; exit 0' TERM
            while read -r line; do
                indexes=$(echo "$line" | grep -o '"index": *[0-9]*' | tr -cd '0-9\\n')
                for index in $indexes; do work $key $index 0.1; done
                answer whole
            done
            """;
    private static final String PROGRAM = "trap 'exit 0' TERM; echo 0 >> ran/$1; sleep $2 & wait; exit $2";

    static Order draw(int number, Kind kind, Random random) {
        int size = switch (kind) {
            case PER_ITEM, OUTPUT -> random.nextInt(20, 100);
            case STREAM, BATCH -> random.nextInt(50, 300);
            case RESERVATION -> random.nextInt(0, 6);
        };
        return new Order("order-" + number, kind, size);
    }

    boolean isJob() {
        return kind != Kind.RESERVATION;
    }

    /** Where an {@link Kind#OUTPUT} job saves its files. */
    String outputFolder() {
        return "out/" + key;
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
                    case OUTPUT ->
                        Map.of(
                                "shell",
                                "exec > >(tee -a ran/tee.log); set -- " + key + " {}\n" + PER_ITEM,
                                "output",
                                outputFolder() + "/{}");
                    case STREAM -> Map.of("command", sh(WORKER, ""), "stream", true);
                    case BATCH -> Map.of("command", sh(WORKER, "yes"), "stream", true, "batch", 3);
                    case RESERVATION -> Map.of("command", sh(PROGRAM, Integer.toString(size)), "kind", "reservation");
                });
        if (isJob()) {
            options.putAll(Map.of(
                    "range", "0-" + (size - 1), "processes", 2, "pipelines", 2, "item_timeout", "8s", "retries", 20));
        }
        return Json.write(options);
    }

    private List<String> sh(String script, String argument) {
        return List.of("sh", "-c", script, "sh", key, argument);
    }
}
