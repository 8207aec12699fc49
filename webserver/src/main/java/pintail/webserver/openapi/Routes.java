package pintail.webserver.openapi;

import static org.springframework.http.HttpStatus.CREATED;
import static org.springframework.http.HttpStatus.OK;
import static pintail.webserver.openapi.Route.route;

import io.swagger.v3.oas.models.media.Schema;
import java.util.List;
import java.util.Optional;
import pintail.protocol.api.CredentialView;
import pintail.protocol.api.DrainOrder;
import pintail.protocol.api.HeldView;
import pintail.protocol.api.JoinOrder;
import pintail.protocol.api.JoinTicket;
import pintail.protocol.api.LogsRequest;
import pintail.protocol.api.NodeChange;
import pintail.protocol.api.PoolChange;
import pintail.protocol.api.PoolImport;
import pintail.protocol.api.PoolView;
import pintail.protocol.api.ServiceView;
import pintail.protocol.api.SignIn;
import pintail.protocol.api.SubmissionsView;
import pintail.protocol.api.TokenView;
import pintail.protocol.api.Wait;
import pintail.protocol.api.WorkView;
import pintail.protocol.applications.ApplicationRequest;
import pintail.protocol.applications.Master;
import pintail.protocol.applications.NewApplication;
import pintail.protocol.daemon.LogLevels;
import pintail.protocol.files.InputChunk;
import pintail.protocol.flex.FlexOrder;
import pintail.protocol.flex.FlexStart;
import pintail.protocol.provision.HostAttribute;
import pintail.protocol.provision.HostOrder;
import pintail.protocol.provision.HostView;

/** One row for each route. A POST that stands in for a PATCH needs none. */
final class Routes {
    static final List<Route> ALL = List.of(
            route("POST /work", "submitWork", "Submits work, or with dry_run says what it would wait for")
                    .takes(OptionSchemas::work)
                    .answers(CREATED, WorkView.class)
                    .answers(OK, Routes::dryRun),
            route("GET /work", "listWork", "Lists the caller's work or everyone's, newest first"),
            route("DELETE /work", "cancelAllWork", "Cancels all work but schedules")
                    .answersNothing(),
            route("GET /work/{id}", "getWork", "Gives one work; with wait, as soon as it is Completed"),
            route("PATCH /work/{id}", "modifyWork", "Changes the options of work")
                    .takes(OptionSchemas::work),
            route("DELETE /work/{id}", "cancelWork", "Cancels work, or stops one of its processes"),
            route("GET /work/{id}/why", "explainWork", "Says what work waits for"),
            route("POST /work/{id}/retry", "retryWork", "Submits a job of the items that failed or never ran")
                    .takes(OptionSchemas::work)
                    .answers(CREATED, WorkView.class)
                    .answers(OK, Routes::dryRun),
            route("GET /work/{id}/results", "getResults", "Gives a job's results in item order"),
            route("POST /work/{id}/logs", "readLogs", "Gives the logs' bytes past the offsets")
                    .takes(LogsRequest.class),
            route("POST /work/{id}/input", "feedInput", "Feeds an attached program's stdin")
                    .takes(InputChunk.class),
            route("GET /work/search", "searchWork", "Finds work by its words, kind, state, user and pool"),
            route("GET /work/{id}/specification", "getSpecification", "Gives the options that work runs with"),
            route("GET /work/{id}/throughput", "getThroughput", "Gives a job's finished items over time"),
            route("GET /work/{id}/timings", "getTimings", "Gives the time that each UIMA component took"),
            route("GET /schedules", "listSchedules", "Lists the caller's schedules or everyone's"),
            route("POST /services", "registerService", "Registers a service")
                    .takes(OptionSchemas::service)
                    .answers(CREATED, ServiceView.class),
            route("GET /services", "listServices", "Lists the services by name"),
            route("GET /services/{name}", "getService", "Gives one service; with wait, as soon as it is at rest"),
            route("PATCH /services/{name}", "modifyService", "Changes a service")
                    .takes(OptionSchemas::service),
            route("DELETE /services/{name}", "unregisterService", "Unregisters a service"),
            route("POST /services/{name}/start", "startService", "Starts a service's instances"),
            route("POST /services/{name}/stop", "stopService", "Stops a service's instances"),
            route("POST /services/{name}/enable", "enableService", "Lets a service start instances again"),
            route("POST /services/{name}/disable", "disableService", "Keeps a service from starting instances"),
            route("POST /applications", "createApplication", "Gives a new application's id, and the largest share")
                    .answers(CREATED, NewApplication.class),
            route(
                    "GET /applications",
                    "listApplications",
                    "Lists the caller's applications or everyone's, newest first"),
            route("PUT /applications/{application}", "submitApplication", "Submits an application; safe to repeat")
                    .takes(ApplicationRequest.class),
            route(
                    "GET /applications/{application}",
                    "getApplication",
                    "Gives one application, by its id or its work's"),
            route("DELETE /applications/{application}", "killApplication", "Kills an application"),
            route(
                            "POST /applications/{application}/master/register",
                            "registerMaster",
                            "Registers a master, whose bearer token is its DUCC_APP_TOKEN")
                    .takes(Master.Contact.class),
            route(
                            "POST /applications/{application}/master/allocate",
                            "allocateContainers",
                            "Takes a master's asks, and gives its news")
                    .takes(Master.Heartbeat.class),
            route(
                            "PUT /applications/{application}/master/containers/{number}",
                            "launchContainer",
                            "Starts a program in a container; safe to repeat")
                    .takes(Master.Start.class),
            route(
                    "DELETE /applications/{application}/master/containers/{number}",
                    "stopContainer",
                    "Stops a container, or gives it back"),
            route("POST /applications/{application}/master/finish", "finishApplication", "Takes a master's last word")
                    .takes(Master.Verdict.class),
            route("GET /nodes", "listNodes", "Lists the nodes by name"),
            route("GET /nodes/{name}", "getNode", "Gives one node"),
            route("GET /nodes/{name}/shares", "listNodeShares", "Lists the shares on a node"),
            route("PATCH /nodes/{name}", "modifyNode", "Overrides attributes and resources")
                    .takes(NodeChange.class),
            route("DELETE /nodes/{name}", "forgetNode", "Forgets a node"),
            route("PUT /nodes/{name}/drain", "drainNode", "Takes a node out of service")
                    .takes(DrainOrder.class),
            route("DELETE /nodes/{name}/drain", "resumeNode", "Puts a node back into service"),
            route("POST /nodes/{name}/credential", "issueNodeCredential", "Gives an agent its broker credential"),
            route("DELETE /nodes/{name}/credential", "revokeNodeCredential", "Revokes a node's credential"),
            route("PUT /nodes/{name}/trust", "trustNode", "Sets whether a node may vouch for administrators")
                    .takes(CredentialView.Change.class),
            route("POST /join-tokens", "createJoinToken", "Makes a token for new nodes")
                    .takes(JoinOrder.class),
            route("POST /join", "joinNode", "Admits a node, whose bearer token is a join token")
                    .takes(JoinTicket.Application.class),
            route("GET /classes", "listClasses", "Lists the scheduling classes in force"),
            route("GET /classes/status", "getClassesStatus", "Gives the classes with the state of their file"),
            route("POST /classes/reload", "reloadClasses", "Reads the classes' file again"),
            route("GET /pools", "listPools", "Lists the pools with their use"),
            route("POST /pools", "createPool", "Creates a pool")
                    .takes(PoolChange.class)
                    .answers(CREATED, PoolView.class),
            route("GET /pools/{path}", "getPool", "Gives one pool"),
            route("PATCH /pools/{path}", "modifyPool", "Changes a pool").takes(PoolChange.class),
            route("DELETE /pools/{path}", "deletePool", "Deletes a pool"),
            route("POST /pools/import", "importPools", "Makes pools of YuniKorn's queues")
                    .takes(PoolImport.class),
            route("GET /pools/{path}/use", "getPoolUse", "Gives a pool's use over time"),
            route("GET /usage", "getUsage", "Reports what users and pools have held"),
            route("GET /provision", "getProvisioning", "Says whether provisioning is on, and what is wrong"),
            route("POST /provision/sync", "syncProvisioning", "Writes the derived files again, and reloads them"),
            route("GET /provision/hosts", "listHosts", "Lists the node database"),
            route("POST /provision/hosts", "addHost", "Names a new MAC, or has it replace a host")
                    .takes(HostOrder.class),
            route("GET /provision/hosts/{name}", "getHost", "Gives a host, and how far its install has come"),
            route("DELETE /provision/hosts/{name}", "removeHost", "Forgets a host, and revokes and removes its node"),
            route("PUT /provision/hosts/{name}/boot", "setHostBoot", "Sets a host's boot action")
                    .takes(HostView.Boot.class),
            route(
                            "POST /provision/hosts/{name}/reinstall",
                            "reinstallHost",
                            "Drains a host, reboots it and installs it again")
                    .takes(DrainOrder.class),
            route("GET /provision/hosts/{name}/log", "getInstallerLog", "Gives the log of a host's installer")
                    .streams("text/plain"),
            route("GET /provision/hosts/{name}/kickstart", "getKickstart", "Gives a host's kickstart, without a ticket")
                    .streams("text/plain"),
            route("GET /provision/hosts/{name}/user-data", "getUserData", "Gives a host's user data, without a ticket")
                    .streams("text/plain"),
            route("GET /provision/attributes", "listHostAttributes", "Lists the attributes of every scope"),
            route("PUT /provision/attributes", "setHostAttributes", "Sets or removes attributes of one scope")
                    .takes(HostAttribute.Change.class),
            route("GET /flex", "getFlex", "Gives the elastic YARN with its tasks and schedules"),
            route("PUT /flex", "startFlex", "Starts the elastic YARN").takes(FlexStart.class),
            route("POST /flex/trust", "trustFlexNetwork", "States that the network of a stored YARN is trusted"),
            route("GET /flex/client", "getFlexClient", "Gives the files of a HADOOP_CONF_DIR"),
            route("POST /flex/schedules", "createFlexSchedule", "Flexes a profile to a number at set times")
                    .takes(FlexOrder.Timed.class),
            route("DELETE /flex/schedules/{id}", "deleteFlexSchedule", "Removes a flex schedule"),
            route("PUT /api/cluster/flexup", "flexUp", "Adds NodeManagers").takes(FlexOrder.class),
            route("PUT /api/cluster/flexdown", "flexDown", "Removes NodeManagers")
                    .takes(FlexOrder.class),
            route("PUT /api/cluster/flexupservice", "flexUpService", "Adds instances of a helper service")
                    .takes(FlexOrder.Helper.class),
            route("PUT /api/cluster/flexdownservice", "flexDownService", "Removes instances of a helper service")
                    .takes(FlexOrder.Helper.class),
            route("GET /api/state", "getFlexState", "Lists the ids of YARN's tasks by state"),
            route("GET /api/config", "getFlexConfig", "Gives YARN's configuration, without variables' values"),
            route("POST /api/framework/shutdown/framework", "stopFlex", "Stops the elastic YARN, and forgets it"),
            route("GET /usage.csv", "getUsageCsv", "Gives the usage report as CSV")
                    .streams("text/csv"),
            route("GET /ormap", "getOrMap", "Lists unfinished work, and work that has just completed"),
            route("GET /events", "followEvents", "Sends each change as a work, node or pruned event")
                    .streams("text/event-stream"),
            route("GET /queues", "listQueues", "Lists the broker's queues"),
            route("GET /info", "getInfo", "Gives the head's address, version and pid"),
            route("GET /checkup", "checkHead", "Gives the head's build, clock and disk"),
            route("GET /checkup/nodes", "checkNodes", "Gives each agent's build, clock and disk"),
            route("GET /log-levels", "getLogLevels", "Gives the log levels of the head or of an agent"),
            route("POST /log-levels", "setLogLevel", "Sets a log level").takes(LogLevels.Change.class),
            route(
                            "POST /scheduler",
                            "callMesosMaster",
                            "Takes a call of Mesos' v1 scheduler API; SUBSCRIBE gets its events in RecordIO")
                    .takes(schemas -> Schemas.typed("object"))
                    .streams("application/json")
                    .accepts(),
            route("GET /backup", "getBackup", "Gives a backup of the cluster").streams("application/zip"),
            route("GET /held", "getHeld", "Lists the work and the services that a restore holds back"),
            route("POST /held/release", "releaseHeld", "Lets restored work and services run")
                    .takes(HeldView.Release.class),
            route("GET /submissions", "getSubmissions", "Says whether new work is accepted"),
            route("PUT /submissions/block", "blockSubmissions", "Blocks new work")
                    .takes(SubmissionsView.Order.class),
            route("DELETE /submissions/block", "unblockSubmissions", "Accepts new work again"),
            route("POST /tokens", "createToken", "Makes a named token").takes(TokenView.Order.class),
            route("GET /tokens", "listTokens", "Lists the caller's named tokens or everyone's"),
            route("DELETE /tokens/{name}", "revokeToken", "Revokes a named token"),
            route("POST /sign-in-links", "createSignInLink", "Makes a link that signs a browser in once"),
            route("POST /sessions", "openSession", "Trades a link's code for a session cookie")
                    .takes(SignIn.Order.class)
                    .withoutToken(),
            route("DELETE /sessions", "closeSessions", "Ends this session, or all the caller's"),
            route("GET /audit", "listAudit", "Lists the uses of privileges, newest first"),
            route("GET /administrators", "getAdministrators", "Says who administers the cluster"));

    private Routes() {}

    static Optional<Route> find(String line) {
        return ALL.stream().filter(route -> route.line().equals(line)).findFirst();
    }

    private static Schema<?> dryRun(Schemas schemas) {
        return schemas.named("DryRun", () -> {
            Schema<?> draft = schemas.fieldsOf(WorkView.class, true);
            return draft.addProperty("why", schemas.response(Wait.class)).addRequiredItem("why");
        });
    }
}
