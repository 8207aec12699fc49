package pintail.frameworks.mesos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pintail.protocol.Resources;
import pintail.protocol.UserName;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;
import pintail.resourcemanager.classes.Classes;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CallReaderTest {
    private static final UserName USER = new UserName("ada");
    private static final String CALL = """
            {'type': 'ACCEPT',
             'subscribe': {'suppressed_roles': ['low'], 'framework_info': {'name': 'n', 'roles': ['low'],
               'failover_timeout': 5, 'labels': {'labels': [{'key': 'ducc.pool', 'value': 'root.main.batch'}]}}},
             'accept': {'offer_ids': [{'value': 'o'}], 'filters': {'refuse_seconds': 1},
               'operations': [{'type': 'LAUNCH', 'launch': {'task_infos': [{
                 'task_id': {'value': 't'}, 'agent_id': {'value': 'n1'},
                 'command': {'value': 'true', 'shell': false, 'arguments': ['x'], 'uris': [{'value': '/f'}],
                   'environment': {'variables': [{'name': 'A', 'value': 'b'}]}},
                 'resources': [{'name': 'cpus', 'scalar': {'value': 1}}, {'name': 'mem', 'scalar': {'value': 64}},
                   {'name': 'ports', 'ranges': {'range': [{'begin': '80', 'end': 81}]}}]}]}}]}}""";
    private static final String TASK = "/accept/operations/0/launch/task_infos/0";

    private static MesosCall.Answer read(JsonNode call) {
        return (MesosCall.Answer) CallReader.read(new JsonCursor("", call), new FrameworkId("1-x"), USER);
    }

    @Property(seed = "1", tries = 200)
    void aTaskGetsWhatItsJsonSays(
            @ForAll @IntRange(min = 1, max = 1_000_000) int milliCpus,
            @ForAll @IntRange(min = 4, max = 1_000_000) int megabytes,
            @ForAll @CharRange(from = '\t', to = 'ž') @StringLength(max = 20) String value) {
        JsonNode call = MesosCluster.json(CALL);
        call.withObject(TASK + "/resources/0/scalar").put("value", milliCpus / 1000.0);
        call.withObject(TASK + "/resources/1/scalar").put("value", megabytes);
        call.withObject(TASK + "/command/environment/variables/0").put("value", value);
        TaskOrder.Valid task = (TaskOrder.Valid) read(call).tasks().get(0);

        assertThat(task.resources()).isEqualTo(Resources.of(megabytes * Sizes.MIB, milliCpus));
        assertThat(task.launch().environment()).containsEntry("A", value).containsEntry("DUCC_PORTS", "80-81");
    }

    @Provide
    Arbitrary<String> oddValues() {
        return Arbitraries.of(
                "null", "true", "-1", "0.5", "1e999", "9".repeat(30), "''", "'\\u0000'", "'7'", "[]", "[null]", "{}");
    }

    private static Stream<JsonNode> objectsIn(JsonNode json) {
        return Stream.concat(
                Stream.of(json).filter(JsonNode::isObject), json.valueStream().flatMap(CallReaderTest::objectsIn));
    }

    @Property(seed = "2", tries = 600)
    void anyValueInAnyFieldIsReadOrRefused(@ForAll("oddValues") String odd, @ForAll Random random) {
        JsonNode call = MesosCluster.json(CALL);
        List<JsonNode> objects = objectsIn(call).toList();
        ObjectNode object = (ObjectNode) objects.get(random.nextInt(objects.size()));
        object.set(List.copyOf(object.propertyNames()).get(random.nextInt(object.size())), MesosCluster.json(odd));

        assertThat(Stream.of(
                        catchThrowable(() -> read(call)),
                        catchThrowable(
                                () -> Subscription.read(new JsonCursor("", call), Map.of(), USER, Classes.builtIn()))))
                .allMatch(thrown -> thrown == null || thrown instanceof Refusal);
    }

    @ParameterizedTest
    @CsvSource({"/accept/offer_ids,1000", "/accept/operations,1000", "/accept/operations/0/launch/task_infos,5000"})
    void aListOverItsLimitRefusesTheCall(String place, int most) {
        JsonNode call = MesosCluster.json(CALL);
        call.withArray(place).addAll(Collections.nCopies(most, call.at(place + "/0")));

        assertThatThrownBy(() -> read(call))
                .isInstanceOf(Refusal.class)
                .hasMessageEndingWith("has over " + most + " entries");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/resources", "/command/arguments", "/command/uris", "/command/environment/variables"})
    void aListOverItsLimitSpoilsItsTask(String place) {
        JsonNode call = MesosCluster.json(CALL);
        call.withArray(TASK + place).addAll(Collections.nCopies(1000, call.at(TASK + place + "/0")));

        assertThat(((TaskOrder.Invalid) read(call).tasks().get(0)).why()).endsWith("has over 1000 entries");
    }
}
