package pintail.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import pintail.protocol.Json;
import pintail.protocol.Trust;
import pintail.protocol.api.WorkView;
import pintail.protocol.state.Hosts;
import pintail.protocol.work.Completion;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.WorkKind;
import pintail.protocol.work.WorkState;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The client's own readers. Jackson's mapper is the oracle for those of JSON. */
class ClientPropertiesTest {
    private static final Arbitrary<String> TEXTS = Generated.text(4, "a", "\"", "\\", "\n", "\0", "é", "😀", "\u2028");
    private static final JsonNode FULL = Json.MAPPER.readTree(ResponseTest.EVERY_FIELD);

    private static Response answer(String body) {
        return new Response(200, body, "", Duration.ZERO);
    }

    @Property(seed = "12", tries = 200)
    void treesAreReadAndWrittenAsByTheMapper(@ForAll("values") Object value) {
        String text = Json.write(value);

        assertThat(Json.write(JsonText.read(text))).isEqualTo(text);
        assertThat(Json.MAPPER.readTree(new String(JsonText.write(JsonText.read(text)), UTF_8)))
                .isEqualTo(Json.MAPPER.readTree(text));
    }

    @Property(seed = "13", tries = 200)
    void aWorkIsReadAsByTheMapper(@ForAll("works") String text) {
        assertThat(answer(text).asRecord(WorkView.class)).isEqualTo(Json.read(text, WorkView.class));
    }

    @Property(seed = "14", tries = 500)
    void aDamagedAnswerGivesAWorkOrOneLine(
            @ForAll("fields") String field, @ForAll("values") Object value, @ForAll @IntRange(max = 3000) int length) {
        String text = Json.write(FULL.deepCopy().asObject().putPOJO(field, value));
        try {
            assertThat(answer(text.substring(0, Math.min(length, text.length())))
                            .asRecord(WorkView.class)
                            .id())
                    .isNotNull();
            assertThat(length).isGreaterThanOrEqualTo(text.length());
        } catch (Failure failure) {
            assertThat(failure).hasMessageStartingWith("the server's answer is not Pintail's");
        }
    }

    @Property(seed = "15", tries = 500)
    void anAddressThatIsTakenCanBeOpenedAndKeepsTheTokenSecret(@ForAll("urls") String urls) {
        try {
            for (Credentials head :
                    ClusterAddress.Remote.of(urls, "token", Trust.NONE).heads()) {
                URI url = URI.create(head.url());
                assertThat(url.getPort()).isLessThan(65_536);
                assertThat(url.getScheme().equals("https") || Hosts.isLoopback(url.getHost()))
                        .isTrue();
            }
        } catch (Failure failure) {
            assertThat(failure).hasMessageStartingWith("DUCC_URL is");
        }
    }

    @Property(seed = "18", tries = 200)
    void theNextPagesQueryIsFoundAmongOtherLinks(@ForAll("texts") String search, @ForAll boolean quoted) {
        String target = Request.get("/work").with("search", search).path();
        String link = "</api/v1/work?before=1>; rel=\"prev\", <" + target + (quoted ? ">; rel=\"next\"" : ">;rel=next");

        assertThat(new Response(200, "", link, Duration.ZERO).nextQuery().map(query -> URLDecoder.decode(query, UTF_8)))
                .contains("search=" + search);
    }

    @Provide
    Arbitrary<String> texts() {
        return Generated.text(4, "a", ">", ",", ";", "?", "&", " ", "é");
    }

    @Provide
    Arbitrary<String> urls() {
        return Combinators.combine(
                        Arbitraries.of("http://", "https://", ""),
                        Generated.text(2, "127.0.0.1", "localhost", "h", "_", ".", "[::1]", "[:]", "@"),
                        Generated.text(2, ":80", ":99999", "/", "/a", ",", " "))
                .as((scheme, host, rest) -> scheme + host + rest);
    }

    @Provide
    Arbitrary<String> fields() {
        return Arbitraries.of(List.copyOf(FULL.propertyNames()));
    }

    @Provide
    Arbitrary<Object> values() {
        Arbitrary<Object> plain = Arbitraries.oneOf(
                TEXTS,
                Arbitraries.longs(),
                Arbitraries.of(true, false, new BigDecimal("-0.25"), Json.MAPPER.nullNode()));
        return Arbitraries.recursive(
                () -> plain,
                inner -> Arbitraries.<Object>oneOf(
                        inner.list().ofMaxSize(2),
                        Arbitraries.maps(TEXTS, inner).ofMaxSize(2)),
                0,
                2);
    }

    /** The sample, with some fields changed and some of those that may be absent left out. */
    @Provide
    Arbitrary<String> works() {
        Arbitrary<Long> counts = Arbitraries.longs().greaterOrEqual(1);
        Arbitrary<Instant> times = Arbitraries.longs().between(0, 1L << 42).map(Instant::ofEpochMilli);
        Arbitrary<List<String>> absent = Arbitraries.of(
                        "uima",
                        "succeeded",
                        "exit_code",
                        "priority",
                        "submitter_pid",
                        "started",
                        "completed",
                        "schedule",
                        "framework")
                .list();
        return Combinators.combine(
                        counts,
                        TEXTS,
                        times,
                        Arbitraries.of(WorkKind.class),
                        Arbitraries.of(WorkState.class),
                        Arbitraries.of(Completion.class),
                        Arbitraries.of(ProcessState.class),
                        absent)
                .as((count, text, time, kind, state, completion, processState, leftOut) -> {
                    ObjectNode work = FULL.deepCopy().asObject();
                    Map.of(
                                    "id",
                                    count,
                                    "description",
                                    text,
                                    "command",
                                    Arrays.asList(text, text),
                                    "submitted",
                                    time,
                                    "kind",
                                    kind,
                                    "state",
                                    state,
                                    "completion",
                                    completion)
                            .forEach(work::putPOJO);
                    work.withObjectProperty("items").put("done", count);
                    work.withObjectProperty("share")
                            .put("memory_bytes", count)
                            .put("cpus", BigDecimal.valueOf(count % 100_000, 3));
                    work.get("processes")
                            .get(0)
                            .asObject()
                            .put("cpu_millis", count)
                            .putPOJO("state", processState);
                    return Json.write(work.without(leftOut));
                });
    }
}
