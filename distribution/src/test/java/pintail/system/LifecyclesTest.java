package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pintail.frameworks.applications.AttemptLifecycle;
import pintail.frameworks.flex.YarnTaskLifecycle;
import pintail.frameworks.mesos.MesosFrameworkLifecycle;
import pintail.orchestrator.lifecycle.Lifecycle;
import pintail.orchestrator.lifecycle.NodeLifecycle;
import pintail.orchestrator.lifecycle.ProcessLifecycle;
import pintail.orchestrator.lifecycle.WorkLifecycles;
import pintail.provisioner.hosts.HostLifecycle;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.ServiceLifecycle;

/** What holds for every lifecycle, in whichever module. */
class LifecyclesTest {
    static List<Field> lifecycles() {
        return Stream.of(
                        WorkLifecycles.class,
                        ProcessLifecycle.class,
                        NodeLifecycle.class,
                        ServiceLifecycle.class,
                        InstanceLifecycle.class,
                        HostLifecycle.class,
                        AttemptLifecycle.class,
                        YarnTaskLifecycle.class,
                        MesosFrameworkLifecycle.class)
                .flatMap(definitions -> Arrays.stream(definitions.getFields()))
                .filter(field -> field.getType() == Lifecycle.class)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("lifecycles")
    @SuppressWarnings("unchecked")
    <S extends Enum<S>, E extends Enum<E>> void theMachineAndItsTableAgreeOnEveryPair(Field field)
            throws IllegalAccessException {
        var lifecycle = (Lifecycle<S, E>) field.get(null);
        var events = (Class<E>) ((ParameterizedType) field.getGenericType()).getActualTypeArguments()[1];
        for (S state : EnumSet.allOf(lifecycle.initial().getDeclaringClass())) {
            for (E event : EnumSet.allOf(events)) {
                if (lifecycle.rejects(state, event)) {
                    assertThat(lifecycle.moves(state, event)).isFalse();
                    assertThatThrownBy(() -> lifecycle.next(state, event))
                            .hasMessage(event + " cannot happen in " + state);
                    assertThatThrownBy(() -> lifecycle.lookUp(state, event))
                            .hasMessage(event + " cannot happen in " + state);
                } else {
                    assertThat(lifecycle.next(state, event))
                            .as("%s on %s", state, event)
                            .isEqualTo(lifecycle.lookUp(state, event))
                            .matches(next -> next == state || lifecycle.moves(state, event));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("lifecycles")
    void theManualShowsItAsItIs(Field field) throws IOException, IllegalAccessException {
        assertThat(Files.readString(Path.of("../duccbook/lifecycles.md")))
                .contains("```mermaid\n" + ((Lifecycle<?, ?>) field.get(null)).diagram() + "```\n");
    }
}
