package pintail.orchestrator.classes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import pintail.orchestrator.access.Caller;
import pintail.protocol.UserName;
import pintail.protocol.api.ClassesView;
import pintail.resourcemanager.classes.Classes;

class ClassesReloaderTest {
    private static final String GOOD =
            "Nodepool all { nodefile all.nodes }\nClass only { policy FAIR_SHARE; nodepool all }\n";

    @TempDir
    Path folder;

    private Classes stored = Classes.builtIn();

    private ClassesReloader start() {
        return new ClassesReloader(folder, () -> stored, classes -> stored = classes);
    }

    private void write(String classes) throws IOException {
        Files.writeString(folder.resolve("all.nodes"), "n1");
        Files.writeString(folder.resolve("ducc.classes"), classes);
    }

    @Test
    void aFileIsLoadedOnlyOnceItHasStoppedChanging() throws IOException {
        ClassesReloader reloader = start();
        write(GOOD);
        reloader.check();
        write(GOOD + "Class second only { }");
        reloader.check();
        assertThat(stored).isEqualTo(Classes.builtIn());

        reloader.check();

        assertThat(stored.classes()).containsOnlyKeys("only", "second");
    }

    @Test
    void aChangeToANodeFileIsNoticed() throws IOException {
        write(GOOD);
        ClassesReloader reloader = start();
        Files.writeString(folder.resolve("all.nodes"), "n2");

        reloader.check();
        reloader.check();

        assertThat(stored.nodepools().get(0).hosts()).containsExactly("n2");
    }

    @Test
    void aBadFileLeavesTheStoredClassesInForceAcrossARestart() throws IOException {
        write(GOOD);
        start();
        write(GOOD + "Class broken {");

        ClassesView view = start().view();

        assertThat(view.classes()).extracting(ClassesView.Entry::name).containsExactly("only");
        assertThat(view.error()).startsWith("ducc.classes line 3");
        assertThat(view.source()).endsWith("ducc.classes");
    }

    @Test
    void onlyAnAdministratorReloads() {
        assertThatThrownBy(() -> start().reload(new Caller(new UserName("ann"), false)))
                .hasMessageContaining("only an administrator");
    }
}
