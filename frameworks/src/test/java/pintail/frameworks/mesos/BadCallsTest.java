package pintail.frameworks.mesos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.map.FrameworkLaunch;
import pintail.protocol.UserName;
import pintail.protocol.text.Refusal;
import pintail.protocol.work.Fetch;
import tools.jackson.databind.JsonNode;

class BadCallsTest extends MesosCluster {
    @Test
    void subscriptionsThatCannotBeHonouredSayWhy() {
        Map.of(
                        "'role': 'nobody'", "the role 'nobody' is not *, a pool",
                        "'role': 'reserve'", "reserves whole nodes",
                        "'roles': ['low', 'high']", "several roles",
                        "'failover_timeout': -1", "failover_timeout cannot be negative",
                        "'failover_timeout': 'soon'", "subscribe.framework_info.failover_timeout must be a number",
                        "'user': 'root'", "user is root, but tasks run as the token's user: set it to ada",
                        "'labels': {'labels': [{'key': 'ducc.clas', 'value': 'low'}]}", "is none of ducc.class",
                        "'role': 'low', 'labels': {'labels': [{'key': 'ducc.class', 'value': 'high'}]}",
                                "both high and low")
                .forEach((info, why) -> assertThatThrownBy(() -> subscribe(info))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining(why));
        assertThat(published.works()).isEmpty();
    }

    @Test
    void aRoleMayNameAPoolAndCannotChange() {
        Client client = subscribe("'role': 'root.main.batch'");
        assertThat(client.offers().get(0).at("/allocation_info/role").asString())
                .isEqualTo("root.main.batch");
        assertThatThrownBy(() -> client.again("'role': 'urgent'")).hasMessageContaining("cannot change");
        assertThat(client.stream.isOpen()).isTrue();
    }

    @Test
    void unsupportedCallsAreRefusedAndLeaveTheOfferGood() {
        Client client = subscribe("");
        JsonNode offer = client.offers().get(0);
        for (String type : List.of("MESSAGE", "SHUTDOWN", "UPDATE_FRAMEWORK", "ACCEPT_INVERSE_OFFERS")) {
            assertThatThrownBy(() -> client.call(type, "")).hasMessageContaining(type + " is not supported");
        }
        for (String type : List.of("LAUNCH_GROUP", "RESERVE", "CREATE")) {
            assertThatThrownBy(() -> client.call(
                            "ACCEPT",
                            "'offer_ids': [%s], 'operations': [{'type': '%s'}]".formatted(offer.get("id"), type)))
                    .hasMessageContaining(type + " is not supported");
        }
        assertThatThrownBy(() -> client.call("DECLINE", "'offer_ids': [null]"))
                .hasMessage("decline.offer_ids[0].value is missing");
        assertThatThrownBy(() -> client.call("SUPPRESS", "'roles': ['other']")).hasMessageContaining("only role is *");
        client.accept(List.of(offer), Client.task("a", offer, 1, 64, ""));
        assertThat(running(client.work())).hasSize(1);
    }

    @Test
    void eachBadTaskGetsItsErrorAndTheGoodOneRuns() {
        Client client = subscribe("");
        JsonNode offer = client.offers().get(0);
        String good = Client.task("a", offer, 1, 64, "");
        Map<String, String> bad = new LinkedHashMap<>();
        for (String field : List.of("executor", "container", "health_check", "kill_policy")) {
            bad.put(good.replace("'name': 'n'", "'" + field + "': {}"), field + " is not supported");
        }
        bad.put(good.replace("'true'", "'true', 'user': 'root'"), "command.user is root");
        bad.put(good.replace("'true'", "'" + "x".repeat(70_000) + "'"), "command is over 64K");
        bad.put(good.replace("{'value': 'true'}", "null"), "command.value is missing");
        bad.put(good.replace("n1", "n2"), "names agent n2");
        bad.put(Client.task("a", offer, 5, 64, ""), "but the offer has");
        bad.put(Client.task("a", offer, -1, 64, ""), "must be from 0");
        bad.put(Client.task("a", offer, 1, 0, ""), "at least 4M of mem");
        bad.put(Client.task("a", offer, 1, 64, "{'name': 'gpus', 'scalar': {'value': 0.5}}"), "whole numbers");
        bad.put(
                Client.task("a", offer, 1, 64, "{'name': 'disk', 'disk': {'persistence': {}}}"),
                "no reservations, volumes");
        client.accept(
                List.of(offer),
                Stream.concat(bad.keySet().stream(), Stream.of(good, good)).toArray(String[]::new));

        assertThat(client.statuses())
                .zipSatisfy(
                        Stream.concat(bad.values().stream(), Stream.of("is in use"))
                                .toList(),
                        (status, why) -> {
                            assertThat(status.get("state").asString()).isEqualTo("TASK_ERROR");
                            assertThat(status.get("message").asString()).contains(why);
                        });
        assertThat(running(client.work())).hasSize(1);
    }

    @Test
    void onlyItsOwnerSpeaksForAFramework() {
        Client client = subscribe("");
        Caller administrator = new Caller(new UserName("eve"), true);
        String id = "{'value': '" + client.id + "'}";
        assertThatThrownBy(() -> master.call(
                        administrator, json("{'type': 'TEARDOWN', 'framework_id': " + id + "}"), client.stream.id()))
                .hasMessageContaining("only ada may");
        assertThatThrownBy(() -> master.subscribe(
                        administrator,
                        json("{'subscribe': {'framework_info': {'name': 'x', 'id': " + id + "}}}"),
                        Map.of()))
                .hasMessageContaining("only ada may");
    }

    @Test
    void aUsersStreamsAreBounded() {
        List<Client> clients = Stream.generate(() -> subscribe(""))
                .limit(FrameworkRegistry.MAX_STREAMS_PER_USER)
                .toList();
        assertThatThrownBy(() -> subscribe("")).hasMessageContaining("already has 50");
        clients.get(0).stream.close();
        pass(Duration.ZERO);
        assertThat(subscribe("").id).isNotEmpty();
    }

    @Test
    void aCommandsWordsStayWordsAndItsUrisAreFetched() throws IOException, InterruptedException {
        JsonNode task = json("{'task_id': {'value': '$(id)'}, 'agent_id': {'value': 'n1'}, 'resources': ["
                + "{'name': 'cpus', 'scalar': {'value': 1}}, {'name': 'mem', 'scalar': {'value': 64}}], 'command': {'shell': false,"
                + " 'value': 'sh', 'arguments': ['zero', '-c', 'echo $0 $MESOS_TASK_ID $A'],"
                + " 'environment': {'variables': [{'name': 'A', 'value': '`id`'}]},"
                + " 'uris': [{'value': '/a.tgz'}, {'value': '/b', 'executable': true, 'output_file': 'c'}]}}");
        FrameworkLaunch launch = ((TaskOrder.Valid)
                        new TaskReader(new FrameworkId("1-x"), OWNER.user()).read(new JsonCursor("", task)))
                .launch();
        assertThat(launch.fetches())
                .containsExactly(new Fetch("/a.tgz", null, true, false), new Fetch("/b", "c", false, true));

        ProcessBuilder builder = new ProcessBuilder(launch.program().arguments());
        builder.environment().putAll(launch.environment());

        Process process = builder.start();
        assertThat(process.getInputStream()).hasContent("zero $(id) `id`");
        assertThat(process.waitFor()).isZero();
    }
}
