package pintail.cli.flex;

import static java.util.Objects.requireNonNull;

import java.util.List;
import pintail.cli.shell.Table;
import pintail.protocol.flex.FlexConfig;
import pintail.protocol.flex.FlexView;
import pintail.protocol.units.Cpus;
import pintail.protocol.units.Sizes;

/** Formats the elastic YARN's state and configuration for the terminal. */
final class FlexText {
    private FlexText() {}

    static String of(FlexView.ResourceManager manager) {
        return "the ResourceManager is " + manager.state() + (manager.note().isEmpty() ? "" : ": " + manager.note());
    }

    static String of(FlexView view) {
        FlexView.ResourceManager manager = view.resourceManager();
        if (manager == null) {
            return "No YARN is started: `ducc flex start` starts one\n";
        }
        Table facts = new Table()
                .row("user", view.user())
                .row("work", view.work())
                .row(
                        "ResourceManager",
                        manager.state()
                                + (manager.node() == null ? "" : " on " + manager.node())
                                + (manager.note().isEmpty() ? "" : ": " + manager.note()))
                .row("address", manager.address())
                .row("web", manager.web() == null ? null : "http://" + manager.web() + "/")
                .row("waiting containers", view.waitingContainers());
        Table tasks = new Table().row("TASK", "STATE", "NODE", "SHARE", "PORT", "SIZE", "CONTAINERS", "NOTE");
        view.tasks()
                .forEach(task -> tasks.row(
                        task.id(),
                        task.state(),
                        task.run().node(),
                        task.run().share(),
                        task.run().port(),
                        task.run().size(),
                        task.helper() ? null : task.run().containers(),
                        task.note()));
        return facts
                + (view.tasks().isEmpty() ? "" : "\n" + tasks)
                + (view.schedules().isEmpty() ? "" : "\n" + of(view.schedules()));
    }

    static String of(List<FlexView.Schedule> schedules) {
        Table table = new Table().row("SCHEDULE", "CRON", "ZONE", "PROFILE", "INSTANCES", "NEXT", "CONSTRAINT");
        schedules.forEach(each -> table.row(
                each.id(),
                each.cron(),
                each.timeZone(),
                each.profile(),
                each.instances(),
                each.next(),
                each.constraint()));
        return table.toString();
    }

    static String of(FlexConfig config) {
        Table table = new Table()
                .row("hadoop", config.hadoop())
                .row("java home", config.javaHome())
                .row("pool", config.pool())
                .row("class", config.schedulingClass())
                .row("log dir", config.logDir())
                .row("resourcemanager", size(requireNonNull(config.resourcemanager())))
                .row("nodemanager", size(requireNonNull(config.nodemanager())));
        config.profiles()
                .forEach((name, profile) ->
                        table.row("profile", name + "=" + size(new FlexConfig.Daemon(profile.mem(), profile.cpu()))));
        config.nmInstances().forEach((name, count) -> table.row("instances", name + "=" + count));
        config.yarnSite().forEach((name, value) -> table.row("property", name + "=" + value));
        config.yarnEnvironment().keySet().forEach(name -> table.row("env", name));
        config.services()
                .forEach((name, helper) -> table.row(
                        "service",
                        name + ", " + size(new FlexConfig.Daemon(helper.jvmMaxMemoryMB(), helper.cpus()))
                                + (helper.maxInstances() == null ? "" : ", at most " + helper.maxInstances()) + ": "
                                + helper.command()));
        return table.toString();
    }

    private static String size(FlexConfig.Daemon size) {
        return Cpus.format(Math.round(size.cpus() * Cpus.ONE)) + "/" + Sizes.format(size.jvmMaxMemoryMB() * Sizes.MIB);
    }
}
