package pintail.orchestrator.validation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import pintail.orchestrator.Requests;
import pintail.orchestrator.map.WorkSpec;
import pintail.protocol.Json;
import pintail.protocol.WorkId;
import pintail.protocol.options.Options;
import pintail.protocol.options.WorkOption;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.resourcemanager.classes.Classes;
import tools.jackson.databind.node.ObjectNode;

class OptionPropertiesTest {
    private final Validator validator = new Validator(Settings.DEFAULTS);
    private final Validator.Context context =
            new Validator.Context(Requests.ACCOUNT, Classes.builtIn(), name -> new WorkId(1));

    @Provide
    Arbitrary<Object> values() {
        Arbitrary<Object> scalars = Arbitraries.oneOf(
                Arbitraries.strings().withChars("0159-.,=:/*{} eGsé\n\0").ofMaxLength(8),
                Arbitraries.of("9".repeat(30), "1e400", "1G", "5s", "a=1", "/tmp"),
                Arbitraries.of(0, 1, -1, 1.5, Long.MAX_VALUE, true, false));
        return Arbitraries.oneOf(scalars, scalars.list().ofMaxSize(2), scalars.map(value -> Map.of("a", value)));
    }

    @Property(seed = "1", tries = 600)
    void anyValueOfAnyOptionIsRefusedOrCanBeStored(@ForAll WorkOption option, @ForAll("values") Object value) {
        ObjectNode request = Json.read("{\"range\": \"1-9\", \"command\": [\"true\"]}", ObjectNode.class);
        request.set(option.key(), Json.MAPPER.valueToTree(value));
        try {
            WorkSpec spec = validator.submission(Options.of(request), context);
            assertThat(Json.read(Json.write(spec), WorkSpec.class)).isEqualTo(spec);
        } catch (Refusal refusal) {
            assertThat(refusal.getMessage()).isNotBlank().doesNotContain("Exception");
        }
    }
}
