package pintail.servicesmanager;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.orchestrator.map.Work;
import pintail.protocol.api.ServiceView;
import pintail.protocol.service.ServiceName;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;

class RegistryTest extends ServedCluster {
    @Test
    void aRegistrationOutlivesTheHeadAndItsIdIsNeverGivenAgain() {
        register("web", "'instances': 2, 'linger': '1m', 'description': 'the front'");
        register("db", "");
        ServiceView before = view("web");
        services.unregister(OWNER, "db");
        restartHead();
        register("cache", "");

        assertThat(view("web")).isEqualTo(before).isEqualTo(view("1"));
        assertThat(view("cache").id().value()).isEqualTo(3);
        assertThatThrownBy(() -> view("db")).hasMessageContaining("there is no service 'db'");
    }

    @Test
    void aCycleIsRefusedWhereverItCloses() {
        register("a", "'needs': 'b'");
        register("b", "'needs': 'c, x'");

        assertThatThrownBy(() -> register("c", "'needs': 'a'")).hasMessageEndingWith("c needs a needs b needs c");
        assertThatThrownBy(() -> register("c", "'needs': 'c'")).hasMessageEndingWith(": c needs c");
        assertThatThrownBy(() -> modify("b", "'needs': 'a'")).hasMessageEndingWith("b needs a needs b");
        assertThat(view("b").registration().needs()).map(ServiceName::value).containsExactly("c", "x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'name': 'my-db', 'command': ['x'] | registered already
        'name': 'My_DB', 'command': ['x'] | both would be found in DUCC_SERVICE_MY_DB
        'name': 'instance', 'command': ['x'] | holds an instance's number
        'name': '7', 'command': ['x'] | is not a service's name
        'command': ['x'] | name is missing
        'name': 'a' | give a command to run, or a check
        'name': 'a', 'check_tcp': true | the check needs a host and a port
        'name': 'a', 'check_url': 'localhost:80' | is not a URL to check
        'name': 'a', 'check_url': 'tcp://db' | is not a URL to check
        'name': 'a', 'check_url': 'tcp://db:1', 'instances': 2 | it has one instance
        'name': 'a', 'command': ['x'], 'check_tcp': true, 'check_command': 'true' | only one of
        'name': 'a', 'command': ['x'], 'check_interval': '1ms' | is not between 100ms and 1h
        'name': 'a', 'command': ['x'], 'address': 'db:1' | is for a ping-only service
        'name': 'a', 'command': ['x'], 'instances': 3, 'max_instances': 2 | must be from min_instances
        'name': 'a', 'command': ['x'], 'instances': 101 | 100
        'name': 'a', 'command': ['x'], 'autostart': true, 'mode': 'manual' | cannot go with
        'name': 'a', 'command': ['x'], 'range': '1-2' | is for jobs, not services
        'name': 'a', 'command': ['x'], 'time_limit': '1h' | is not for services
        """)
    void badRegistrationsAreRefused(String members, String message) {
        register("my-db", "");

        assertThatThrownBy(() -> services.register(OWNER, options(members)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
        assertThat(services.catalog().names()).hasSize(1);
    }

    @Test
    void onlyTheProcessThatRegisteredMayRepeatItself() {
        register("web", "'submitter_pid': 7");
        register("web", "'submitter_pid': 7");

        assertThatThrownBy(() -> register("web", "'submitter_pid': 8")).hasMessageContaining("registered already");
    }

    @Test
    void listedAdministratorsManageItButNotTheirOwnList() {
        register("web", "");
        assertThat(view("web", STRANGER).registration().check()).isEqualTo("(hidden)");
        assertThatThrownBy(() -> services.start(STRANGER, "web", null)).hasMessageContaining("belongs to ops");

        modify("web", "'administrators': 'dev guest'");

        assertThat(services.start(STRANGER, "web", null).replicas().wanted()).isOne();
        assertThat(work(instance("web", 0)).user()).isEqualTo(OWNER.user());
        assertThatThrownBy(() -> services.modify(STRANGER, "web", options("'administrators': null")))
                .hasMessageContaining("belongs to ops");
    }

    @Test
    void aChangeKeepsWhatItDoesNotName() {
        register("web", "'inherited_env': {'HOME': '/h'}, 'env': {'A': '1'}, 'needs': 'db', 'memory': '2G'");

        modify("web", "'env': {'B': '2'}, 'check_url': 'http://localhost:{port}/', 'needs': null, 'mode': 'autostart'");

        Work instance = work(instance("web", 0));
        assertThat(instance.spec().task().context().environment())
                .containsEntry("A", "1")
                .containsEntry("B", "2")
                .containsEntry("HOME", "/h");
        assertThat(instance.spec().scheduling().needs().each().memory()).isEqualTo(2 * Sizes.GIB);
        assertThat(instance.spec().task().logParent()).isEqualTo("/h/ducc/logs/S-1");
        assertThat(view("web").registration().check()).isEqualTo("http://localhost:{port}/");
        assertThat(view("web").registration().needs()).isEmpty();
    }

    @Test
    void aTrialOfABackupStartsNothing() {
        serve("web", "");

        restartHead(database -> new StoredServices(database).stopAll("this is a trial"));

        assertThat(view("web").replicas().wanted()).isZero();
        assertThat(view("web").control().reason()).isEqualTo("disabled: this is a trial");
    }
}
