package pintail.launcher;

import pintail.cli.Subcommand;
import pintail.cli.syntax.Command;
import pintail.launcher.daemons.AgentCommand;
import pintail.launcher.daemons.DownCommand;
import pintail.launcher.daemons.InfoCommand;
import pintail.launcher.daemons.ServerCommand;
import pintail.launcher.daemons.UpCommand;
import pintail.launcher.demo.DemoCommand;
import pintail.launcher.doctor.DoctorCommand;

/** The subcommands that start, stop or examine the daemons on this machine. */
public enum LocalCommand implements Subcommand {
    DEMO(Group.START, "Start a local cluster if none runs, and watch it run a real job"),
    UP(Group.START, "Start a cluster on this machine, or whichever part of it is not running"),
    DOWN(Group.START, "Stop this machine's cluster and all its work"),
    HEAD(Group.START, "Run the head of a cluster of many machines, in the foreground or under systemd"),
    AGENT(Group.START, "Join this machine to a cluster and run its agent, in the foreground or under systemd"),
    BROKER(Group.START, "Run the message broker apart from the head, so that a standby head can take over"),
    INFO(Group.MAINTAIN, "Show the cluster's address, version and daemons"),
    DOCTOR(Group.MAINTAIN, "Check cgroups, clocks, ports, disk and versions, and say what to do");

    private final Group group;
    private final String summary;

    LocalCommand(Group group, String summary) {
        this.group = group;
        this.summary = summary;
    }

    @Override
    public Group group() {
        return group;
    }

    @Override
    public String summary() {
        return summary;
    }

    @Override
    public Command create() {
        return switch (this) {
            case DEMO -> new DemoCommand();
            case UP -> new UpCommand();
            case DOWN -> new DownCommand();
            case HEAD -> ServerCommand.head();
            case AGENT -> new AgentCommand();
            case BROKER -> ServerCommand.broker();
            case INFO -> new InfoCommand();
            case DOCTOR -> new DoctorCommand();
        };
    }
}
