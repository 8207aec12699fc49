package pintail.uima;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The user's side of a job process: a thread for each pipeline, which makes it, runs it and destroys it. */
final class ProcessPart {
    private final Channel channel;
    private final Descriptors descriptors;
    private final List<BlockingQueue<Optional<String>>> items = new ArrayList<>();

    ProcessPart(Words words, Channel channel) {
        this.channel = channel;
        descriptors = new Descriptors(words);
        IntStream.range(0, Integer.parseInt(words.get("pipelines")))
                .forEach(number -> items.add(new LinkedBlockingQueue<>()));
    }

    void run() throws IOException, InterruptedException {
        List<Thread> threads = IntStream.range(0, items.size())
                .mapToObj(number -> channel.start("pipeline-" + number, () -> serve(number)))
                .collect(Collectors.toList());
        for (Frame request = channel.receive(); request != null; request = channel.receive()) {
            items.get(request.number(0)).add(Optional.of(request.text(1)));
        }
        items.forEach(queue -> queue.add(Optional.empty()));
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private void serve(int number) throws Fault, IOException, InterruptedException {
        Pipeline pipeline;
        // Annotators commonly load what they share without a lock of their own.
        synchronized (descriptors) {
            pipeline = new Pipeline(descriptors);
        }
        channel.send(Frame.of(Frame.Kind.READY, number));
        for (Optional<String> item = items.get(number).take();
                item.isPresent();
                item = items.get(number).take()) {
            channel.send(process(number, pipeline, item.get()));
        }
        synchronized (descriptors) {
            pipeline.destroy();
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
