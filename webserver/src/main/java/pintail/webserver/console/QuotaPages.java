package pintail.webserver.console;

import pintail.webserver.UsageRoutes;

import org.springframework.ui.Model;

import org.springframework.stereotype.Controller;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import org.springframework.web.bind.annotation.GetMapping;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Optional;
import org.springframework.web.bind.annotation.PathVariable;
import pintail.protocol.PoolPath;
import pintail.webserver.PoolRoutes;
import pintail.protocol.api.PoolView;
import org.springframework.web.bind.annotation.RequestParam;
import pintail.protocol.api.UsageReport;
import pintail.protocol.api.UseSeries;
import static java.util.Objects.requireNonNullElse;

/** The pools, and what users have used of them. */
@Controller
class QuotaPages {
    private final PoolRoutes pools;
    private final UsageRoutes usage;

    QuotaPages(PoolRoutes pools, UsageRoutes usage) {
        this.pools = pools;
        this.usage = usage;
    }

    static List<PoolView> all(PoolRoutes pools) {
        return Rows.all((last, limit) -> pools.list(last.map(pool -> pool.path().value()).orElse(""), limit));
    }

    @GetMapping({"/quotas", "/quotas/{path}"})
    String pool(@PathVariable(required = false) @Nullable String path, @RequestParam(defaultValue = "1h") String span, Sifting sifting, Model model) {
        String shown = requireNonNullElse(path, PoolPath.ROOT.toUrl());
        PoolView pool = pools.show(shown);
        PoolForest forest = new PoolForest(all(pools));
        UseSeries series = usage.series(shown, span);
        Deque<PoolPath> ancestors = new ArrayDeque<>();
        for (Optional<PoolPath> above = pool.path().parent(); above.isPresent(); above = above.get().parent()) {
            ancestors.push(above.get());
        }
        model.addAttribute("pool", pool)
                .addAttribute("ancestors", List.copyOf(ancestors))
                .addAttribute("forest", forest)
                .addAttribute("rows", sifting.page(forest.beneath(pool, sifting)))
                .addAttribute("span", span)
                .addAttribute("charts", forest.resources().stream().map(resource -> Chart.of(series, resource)).toList());
        return "quotas";
    }

    /** The parameters of {@code GET /api/v1/usage}, any of which a form leaves blank. */
    record Asked(@Nullable String from, @Nullable String to, @Nullable String by, @Nullable String user, @Nullable String pool) {
        Asked {
            from = given(from);
            to = given(to);
            user = given(user);
            pool = given(pool);
        }

        private static @Nullable String given(@Nullable String text) {
            return text == null || text.isBlank() ? null : text.strip();
        }

        String split() {
            return requireNonNullElse(given(by), "user,pool");
        }
    }

    @GetMapping("/usage")
    String usage(Asked asked, Sifting sifting, Model model) {
        UsageReport report = usage.report(asked.from(), asked.to(), asked.split(), asked.user(), asked.pool());
        Comparator<UsageReport.Row> order = sifting.orderAmong(Map.of(
                "user", Comparator.comparing(row -> String.valueOf(row.user())),
                "pool", Comparator.comparing(row -> String.valueOf(row.pool())),
                "memory", Comparator.comparingDouble(UsageReport.Row::memoryGibHours),
                "cpus", Comparator.comparingDouble(UsageReport.Row::cpuHours),
                "gpus", Comparator.comparingDouble(UsageReport.Row::gpuHours)));
        model.addAttribute("report", report)
                .addAttribute("by", asked.split())
                .addAttribute("total", report.rows().stream().mapToDouble(UsageReport.Row::memoryGibHours).sum())
                .addAttribute("rows", sifting.page(report.rows().stream().sorted(order).toList()));
        return "usage";
    }

    @GetMapping("/usage.csv")
    void export(Asked asked, HttpServletResponse response) throws IOException {
        usage.csv(asked.from(), asked.to(), asked.split(), asked.user(), asked.pool(), response);
    }
}
