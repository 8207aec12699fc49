package pintail.cli;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import pintail.cli.access.AdministratorsCommand;
import pintail.cli.access.AuditCommand;
import pintail.cli.access.SubmissionsCommand;
import pintail.cli.access.TokenCommand;
import pintail.cli.access.WebCommand;
import pintail.cli.cluster.AgentCommand;
import pintail.cli.cluster.BackupCommand;
import pintail.cli.cluster.ClassesCommand;
import pintail.cli.cluster.DownCommand;
import pintail.cli.cluster.InfoCommand;
import pintail.cli.cluster.LogLevelCommand;
import pintail.cli.cluster.NodeCommand;
import pintail.cli.cluster.NodesCommand;
import pintail.cli.cluster.ReleaseCommand;
import pintail.cli.cluster.ServerCommand;
import pintail.cli.cluster.UpCommand;
import pintail.cli.demo.DemoCommand;
import pintail.cli.doctor.DoctorCommand;
import pintail.cli.flex.FlexCommand;
import pintail.cli.pools.EnvCommand;
import pintail.cli.pools.PoolCommand;
import pintail.cli.pools.UsageCommand;
import pintail.cli.provision.ProvisionCommand;
import pintail.cli.services.ServiceCommand;
import pintail.cli.submit.AppCommand;
import pintail.cli.submit.ModifyCommand;
import pintail.cli.submit.ReserveCommand;
import pintail.cli.submit.RetryCommand;
import pintail.cli.submit.RunCommand;
import pintail.cli.submit.SubmitCommand;
import pintail.cli.syntax.Command;
import pintail.cli.syntax.Option;
import pintail.cli.syntax.Parser;
import pintail.cli.syntax.Syntax;
import pintail.cli.syntax.Verb;
import pintail.cli.work.CancelCommand;
import pintail.cli.work.ListCommand;
import pintail.cli.work.LogsCommand;
import pintail.cli.work.ResultsCommand;
import pintail.cli.work.ScheduleCommand;
import pintail.cli.work.StatusCommand;
import pintail.cli.work.UnreserveCommand;
import pintail.cli.work.WaitCommand;
import pintail.cli.work.WhyCommand;
import pintail.protocol.UserName;
import pintail.protocol.text.Refusal;

/** Every subcommand, in the order of the help. Only the one that is named gets built, which keeps start-up short. */
enum Subcommand {
    DEMO("Start a local cluster if none runs, and watch it run a real job"),
    UP("Start a cluster on this machine, or whichever part of it is not running"),
    DOWN("Stop this machine's cluster and all its work"),
    HEAD("Run the head of a cluster of many machines, in the foreground or under systemd"),
    AGENT("Join this machine to a cluster and run its agent, in the foreground or under systemd"),
    BROKER("Run the message broker apart from the head, so that a standby head can take over"),
    INFO("Show the cluster's address, version and daemons"),
    DOCTOR("Check cgroups, clocks, ports, disk and versions, and say what to do"),
    LOG_LEVEL("Show or change how much the head or an agent logs"),
    WEB("Print a one-time link that signs a browser in to the web console"),
    TOKEN("Print a bearer token for the REST API, or manage named ones"),
    NODES("Show the nodes and what they have free"),
    NODE("Add, show, drain, trust or remove a node, or set its attributes and resources"),
    PROVISION("Discover, install and reinstall machines from a description"),
    RUN("Run one program in a share of a node, attached to this terminal"),
    SUBMIT("Submit a job that runs a program over many items"),
    RESERVE("Hold a share of a node, or a whole node, with no program in it"),
    UNRESERVE("Release a reservation"),
    LIST("List work, newest first"),
    STATUS("Show one work and its processes"),
    WHY("Say what work is waiting for, and who holds it"),
    WAIT("Wait for work to end; exits 0 only if it succeeded"),
    RESULTS("Print the output of a job's items, in item order"),
    LOGS("Print the logs of a work's processes"),
    CANCEL("Cancel work, or stop one of its processes"),
    MODIFY("Change the options of work that has not ended"),
    RETRY("Submit a new job of the items that failed or never ran"),
    SCHEDULE("List or remove the schedules that --cron made"),
    APP("List and submit applications, whose own masters ask for containers"),
    SERVICE("List, register and manage services, which run beside the work that needs them"),
    FLEX("Run a Hadoop YARN that grows and shrinks beside other work"),
    CLASSES("Show the scheduling classes, or read their file again"),
    ENV("List and manage environments, the top level of the quota pools"),
    POOL("List and manage quota pools"),
    USAGE("Report the memory, CPU and GPU hours that users and pools have held"),
    ADMINISTRATORS("Show who administers the cluster, and bad lines of their file"),
    SUBMISSIONS("Show whether new work is accepted, or block and unblock it"),
    AUDIT("Show the uses of privileges, and refused attempts"),
    BACKUP("Save a running cluster's work, history, pools and settings to a file"),
    RELEASE("List the work and services that a restore holds back, or let them run");

    static final Option<UserName> AS =
            Option.of("--as", "USER", "Act as that user (administrators)", Subcommand::login);

    private final String summary;

    Subcommand(String summary) {
        this.summary = summary;
    }

    static @Nullable Subcommand find(String word) {
        for (Subcommand command : values()) {
            if (command.word().equals(word)) {
                return command;
            }
        }
        return null;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String summary() {
        return summary;
    }

    /** Of this command, or of one of its verbs. */
    Parser parser(Command command) {
        boolean aboutWork = EnumSet.range(RUN, FLEX).contains(this);
        Syntax syntax = command.syntax().with(aboutWork ? List.of(AS) : List.of());
        return command instanceof Verb verb
                ? new Parser("ducc " + word() + " " + verb.word(), verb.summary(), syntax)
                : new Parser("ducc " + word(), summary, syntax);
    }

    private static UserName login(String text) {
        if (!text.matches("\\p{Graph}+")) {
            throw Refusal.invalid("'" + text + "' is not a login");
        }
        return new UserName(text);
    }

    Command create() {
        return switch (this) {
            case DEMO -> new DemoCommand();
            case UP -> new UpCommand();
            case DOWN -> new DownCommand();
            case HEAD -> ServerCommand.head();
            case AGENT -> new AgentCommand();
            case BROKER -> ServerCommand.broker();
            case INFO -> new InfoCommand();
            case DOCTOR -> new DoctorCommand();
            case LOG_LEVEL -> new LogLevelCommand();
            case WEB -> new WebCommand();
            case TOKEN -> new TokenCommand();
            case NODES -> new NodesCommand();
            case RUN -> new RunCommand();
            case SUBMIT -> new SubmitCommand();
            case LIST -> new ListCommand();
            case STATUS -> new StatusCommand();
            case WAIT -> new WaitCommand();
            case RESULTS -> new ResultsCommand();
            case LOGS -> new LogsCommand();
            case CANCEL -> new CancelCommand();
            case MODIFY -> new ModifyCommand();
            case RETRY -> new RetryCommand();
            case PROVISION -> new ProvisionCommand();
            case NODE -> new NodeCommand();
            case RESERVE -> new ReserveCommand();
            case UNRESERVE -> new UnreserveCommand();
            case WHY -> new WhyCommand();
            case SCHEDULE -> new ScheduleCommand();
            case APP -> new AppCommand();
            case SERVICE -> new ServiceCommand();
            case FLEX -> new FlexCommand();
            case CLASSES -> new ClassesCommand();
            case USAGE -> new UsageCommand();
            case ENV -> new EnvCommand();
            case ADMINISTRATORS -> new AdministratorsCommand();
            case SUBMISSIONS -> new SubmissionsCommand();
            case AUDIT -> new AuditCommand();
            case BACKUP -> new BackupCommand();
            case RELEASE -> new ReleaseCommand();
            case POOL -> new PoolCommand();
        };
    }
}
