package pintail.webserver.console;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import pintail.orchestrator.access.Caller;
import pintail.protocol.api.WorkView;
import pintail.protocol.files.ResultsPage;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.ItemResult;
import pintail.webserver.Csv;
import pintail.webserver.WorkFileRoutes;
import pintail.webserver.WorkRoutes;

/** A job's items, those that failed first. */
@Controller
@RequestMapping(WorkPages.PATH)
class ItemPages {
    private static final int EXCERPT = 300;
    private static final int EXPORTED_AT_ONCE = 10_000;

    private final WorkRoutes routes;
    private final WorkFileRoutes files;

    /** Where a page starts: among the failed items, or past them among those that are done. */
    private record Place(boolean amongDone, long from) {}

    private record Found(
            List<ItemResult> items,
            ResultsPage counts,
            @Nullable Place next) {}

    ItemPages(WorkRoutes routes, WorkFileRoutes files) {
        this.routes = routes;
        this.files = files;
    }

    /** {@code part} is where the reader has got to, and {@code state} keeps them to one of the two. */
    @GetMapping("/items")
    CompletableFuture<String> items(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestParam(defaultValue = "") String state,
            @RequestParam(defaultValue = "") String part,
            @RequestParam(defaultValue = "0") long from,
            HttpServletRequest request,
            Model model) {
        WorkView work = routes.status(caller, id);
        PageUrl url = PageUrl.of(request);
        Place start = new Place(state.equals("done") || part.equals("done"), from);
        return find(caller, work.id().toString(), start, state.isEmpty()).thenApply(found -> {
            Place next = found.next();
            model.addAttribute("work", work)
                    .addAttribute("items", found.items())
                    .addAttribute("counts", found.counts())
                    .addAttribute(
                            "next",
                            next == null
                                    ? null
                                    : url.link(
                                            url.path(),
                                            Map.of(
                                                    "part",
                                                    next.amongDone() ? "done" : "",
                                                    "from",
                                                    Long.toString(next.from()))));
            return "work-items";
        });
    }

    private CompletableFuture<Found> find(Caller caller, String id, Place start, boolean both) {
        return read(caller, id, start, Rows.PAGE).thenCompose(first -> {
            if (first.next() != null
                    || start.amongDone()
                    || !both
                    || first.counts().done() == 0) {
                return CompletableFuture.completedFuture(first);
            }
            Place firstDone = new Place(true, 0);
            int room = Rows.PAGE - first.items().size();
            return room == 0
                    ? CompletableFuture.completedFuture(new Found(first.items(), first.counts(), firstDone))
                    : read(caller, id, firstDone, room)
                            .thenApply(rest -> new Found(
                                    Stream.concat(first.items().stream(), rest.items().stream())
                                            .toList(),
                                    rest.counts(),
                                    rest.next()));
        });
    }

    private CompletableFuture<Found> read(Caller caller, String id, Place start, int most) {
        return files.results(caller, id, start.from(), most, !start.amongDone(), start.amongDone(), EXCERPT)
                .thenApply(page -> new Found(
                        page.results(), page, page.next() == null ? null : new Place(start.amongDone(), page.next())));
    }

    @GetMapping("/item")
    CompletableFuture<String> item(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, @RequestParam long index, Model model) {
        WorkView work = routes.status(caller, id);
        return files.results(caller, work.id().toString(), index, 1, false, false, null)
                .thenApply(page -> {
                    ItemResult item = page.results().stream()
                            .filter(result -> result.index() == index)
                            .findFirst()
                            .orElseThrow(
                                    () -> Refusal.notFound("job " + work.id() + " has no result for item " + index));
                    model.addAttribute("work", work).addAttribute("item", item);
                    return "work-item";
                });
    }

    @GetMapping("/items.csv")
    void export(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestParam(defaultValue = "") String state,
            HttpServletResponse response)
            throws IOException {
        String job = routes.status(caller, id).id().toString();
        LongFunction<ResultsPage> pageFrom = from -> files.results(
                        caller, job, from, EXPORTED_AT_ONCE, state.equals("failed"), state.equals("done"), null)
                .join();
        ResultsPage page = pageFrom.apply(0);
        Format format = new Format(Instant.now());
        List<String> columns =
                List.of("index", "item", "status", "exit_code", "output", "error", "attempts", "node", "millis");
        try (Csv csv = new Csv(response, "job-" + job + "-items.csv", columns)) {
            for (; page != null; page = page.next() == null ? null : pageFrom.apply(page.next())) {
                for (ItemResult item : page.results()) {
                    csv.row(
                            item.index(),
                            item.item(),
                            item.status(),
                            item.exitCode(),
                            format.json(item.output()),
                            item.error(),
                            item.attempts(),
                            item.node(),
                            item.millis());
                }
            }
        }
    }
}
