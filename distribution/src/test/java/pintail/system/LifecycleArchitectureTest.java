package pintail.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import pintail.frameworks.applications.AttemptLifecycle;
import pintail.frameworks.mesos.MesosFrameworkLifecycle;
import pintail.orchestrator.lifecycle.Lifecycle;
import pintail.orchestrator.lifecycle.ProcessLifecycle;
import pintail.orchestrator.map.WorkStatus;
import pintail.protocol.flex.FlexView;
import pintail.protocol.provision.InstallStage;
import pintail.protocol.work.ProcessState;
import pintail.protocol.work.WorkState;
import pintail.resourcemanager.view.NodeState;
import pintail.servicesmanager.registry.InstanceLifecycle;
import pintail.servicesmanager.registry.ServiceLifecycle;

/** Nothing sets an entity's state except through its lifecycle. */
class LifecycleArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("pintail");

    private static final Entity WORK = new Entity("orchestrator.map.WorkStatus", "steps", WorkState.class);
    static final List<Entity> ENTITIES = List.of(
            WORK,
            new Entity("orchestrator.map.WorkProcess", "state", ProcessState.class),
            new Entity("resourcemanager.view.SchedulerNode", "state", NodeState.class),
            new Entity("servicesmanager.registry.ServiceOverrides", "disabled", ServiceLifecycle.State.class),
            new Entity("servicesmanager.registry.ServiceInstance", "state", InstanceLifecycle.State.class),
            new Entity("provisioner.hosts.InstallProgress", "steps", InstallStage.class),
            new Entity("frameworks.applications.Attempt", "state", AttemptLifecycle.State.class),
            new Entity("frameworks.flex.FlexTask", "state", FlexView.State.class),
            new Entity("frameworks.mesos.MesosFramework", "state", MesosFrameworkLifecycle.State.class));

    /** The class {@code holder} keeps one of {@code states} in its {@code field}. */
    record Entity(String holder, String field, Class<?> states) {
        /** The methods that make the record or assign the field, and may not. */
        List<String> violations(JavaClasses classes) {
            JavaClass type = classes.get("pintail." + holder);
            JavaField state = type.getField(field);
            Stream<? extends JavaAccess<?>> writes = type.isRecord()
                    ? type.getConstructors().stream().flatMap(constructor -> constructor.getAccessesToSelf().stream())
                    : state.getAccessesToSelf().stream()
                            .filter(access -> access.getAccessType() == JavaFieldAccess.AccessType.SET);
            List<JavaCodeUnit> writers =
                    writes.map(JavaAccess::getOrigin).distinct().toList();
            assertThat(writers).isNotEmpty();
            return writers.stream()
                    .flatMap(writer -> blame(writer, state))
                    .map(JavaCodeUnit::getFullName)
                    .toList();
        }

        /** A writer must ask the lifecycle, copy the state, be given it by callers that asked, or load it. */
        private Stream<JavaCodeUnit> blame(JavaCodeUnit writer, JavaField state) {
            Stream<JavaCodeUnit> callers = writer.getAccessesToSelf().stream().map(JavaAccess::getOrigin);
            if (!writer.getOwner().equals(state.getOwner())) {
                return Stream.of(writer).filter(outsider -> !defines(outsider.getOwner()) || !asksLifecycle(outsider));
            }
            if (writer.isAnnotatedWith(JsonCreator.class)) {
                return callers;
            }
            if (writer.getRawParameterTypes().stream().anyMatch(parameter -> parameter.isEquivalentTo(states))) {
                return callers.filter(caller -> !asksLifecycle(caller) || namesState(caller));
            }
            boolean copies = !namesState(writer)
                    && state.getAccessesToSelf().stream()
                            .anyMatch(access -> access.getOrigin().equals(writer)
                                    && access.getAccessType() == JavaFieldAccess.AccessType.GET);
            return copies || asksLifecycle(writer) ? Stream.empty() : Stream.of(writer);
        }

        private static boolean defines(JavaClass type) {
            return type.getFields().stream().anyMatch(LifecycleArchitectureTest::isLifecycle);
        }

        private static boolean asksLifecycle(JavaCodeUnit code) {
            return code.getMethodCallsFromSelf().stream()
                    .anyMatch(call -> call.getTargetOwner().isEquivalentTo(Lifecycle.class)
                            && Set.of("initial", "next", "lookUp").contains(call.getName()));
        }

        private boolean namesState(JavaCodeUnit code) {
            return code.getAccessesFromSelf().stream()
                    .anyMatch(access -> access.getTargetOwner().isEquivalentTo(states));
        }
    }

    private static boolean isLifecycle(JavaField field) {
        return field.getRawType().isEquivalentTo(Lifecycle.class);
    }

    @ParameterizedTest
    @FieldSource("ENTITIES")
    void onlyItsLifecycleSetsAState(Entity entity) {
        assertThat(entity.violations(PRODUCT)).isEmpty();
    }

    @Test
    void everyLifecycleIsWalkedAndGuarded() throws IllegalAccessException {
        assertThat(PRODUCT.stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(LifecycleArchitectureTest::isLifecycle)
                        .map(JavaField::reflect))
                .containsExactlyInAnyOrderElementsOf(LifecyclesTest.lifecycles());
        for (var field : LifecyclesTest.lifecycles()) {
            assertThat(ENTITIES)
                    .<Class<?>>extracting(Entity::states)
                    .contains(((Lifecycle<?, ?>) field.get(null)).initial().getDeclaringClass());
        }
    }

    @Test
    void aStateThatIsSetByHandIsFound() {
        assertThat(WORK.violations(new ClassFileImporter().importClasses(WorkStatus.class, ByHand.class)))
                .hasSize(3)
                .allMatch(method -> method.startsWith(ByHand.class.getName()));
    }

    interface ByHand {
        static WorkStatus named(WorkStatus status) {
            return status.withState(WorkState.Running, Instant.EPOCH);
        }

        static WorkStatus copied(WorkStatus status, WorkStatus other) {
            return status.withState(other.state(), Instant.EPOCH);
        }

        static WorkStatus afterAskingForAnother(WorkStatus status) {
            return status.withState(
                    ProcessLifecycle.PROCESS.initial().ended() ? WorkState.Completed : WorkState.Running,
                    Instant.EPOCH);
        }
    }
}
