package pintail.uima;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;

/** The user's side of a job process: a thread for each pipeline, which makes it, runs it and destroys it. */
final class ProcessPart {
    private final Channel channel;
    private final Descriptors descriptors;
    private final List<BlockingQueue<Optional<String>>> items = new ArrayList<>();

    /** The threads that wait for an item or destroy their pipeline. Any other may be stuck, or be ending this JVM. */
    private final Set<Thread> idle = ConcurrentHashMap.newKeySet();

    ProcessPart(Words words, Channel channel) {
        this.channel = channel;
        descriptors = new Descriptors(words);
        IntStream.range(0, Integer.parseInt(words.get("pipelines")))
                .forEach(number -> items.add(new LinkedBlockingQueue<>()));
    }

    void run() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::windUp, "wind-up"));
        IntStream.range(0, items.size()).forEach(number -> channel.start("pipeline-" + number, () -> serve(number)));
        for (Frame request = channel.receive(); request != null; request = channel.receive()) {
            items.get(request.number(0)).add(Optional.of(request.text(1)));
        }
        windUp();
    }

    /** Also on SIGTERM, since a consumer may hold the output of items that count as done. */
    private void windUp() {
        items.forEach(queue -> queue.add(Optional.empty()));
        try {
            for (Thread thread : idle) {
                thread.join();
            }
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve(int number) throws Fault, IOException, InterruptedException {
        Pipeline pipeline;
        // Annotators commonly load what they share without a lock of their own.
        synchronized (descriptors) {
            pipeline = new Pipeline(descriptors);
        }
        Frame news = Frame.of(Frame.Kind.READY, number);
        while (true) {
            // Annotators commonly leave the flag set after an interruption of their own.
            Thread.interrupted();
            idle.add(Thread.currentThread());
            channel.send(news);
            Optional<String> item = items.get(number).take();
            if (!item.isPresent()) {
                break;
            }
            idle.remove(Thread.currentThread());
            news = process(number, pipeline, item.get());
        }
        synchronized (descriptors) {
            try {
                pipeline.destroy();
            } catch (RuntimeException | Error failure) {
                Fault.report(failure);
            }
        }
    }

    private static Frame process(int number, Pipeline pipeline, String packed) {
        try {
            pipeline.cas.reset();
            Cases.unpack(packed, pipeline.cas);
            List<String> fields = new ArrayList<>(Collections.singletonList(Integer.toString(number)));
            pipeline.process().forEach((component, millis) -> Collections.addAll(fields, component, millis.toString()));
            return new Frame(Frame.Kind.DONE, fields);
        } catch (Exception | Error failure) {
            Fault.report(failure);
            return Frame.of(Frame.Kind.FAILED, number, Fault.origin(failure), Fault.pack(failure));
        }
    }
}
