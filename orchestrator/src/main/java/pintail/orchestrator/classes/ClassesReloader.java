package pintail.orchestrator.classes;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.writer.MapAccess;
import pintail.protocol.api.ClassesView;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Refusal;
import pintail.resourcemanager.classes.Classes;
import pintail.resourcemanager.classes.ClassesParser;

/** Reloads the scheduling classes into the OR map when {@code ducc.classes} changes. A bad file changes nothing. */
public final class ClassesReloader {
    private static final Logger LOG = LoggerFactory.getLogger(ClassesReloader.class);

    public static final String BUILT_IN = "built in";

    private final Path file;
    private final Supplier<Classes> inForce;
    private final Consumer<Classes> install;
    private @Nullable ClassesOnDisk lastRead;
    private @Nullable ClassesOnDisk candidate;
    private String source;
    private String error = "";
    private List<String> ignored = List.of();

    ClassesReloader(Path siteFolder, Supplier<Classes> inForce, Consumer<Classes> install) {
        this.file = siteFolder.resolve(StateFolder.CLASSES);
        this.inForce = inForce;
        this.install = install;
        this.source = inForce.get().equals(Classes.builtIn()) ? BUILT_IN : file.toString();
        apply(new ClassesOnDisk(file));
    }

    /** Reads the file now, and again whenever it changes. */
    public static ClassesReloader start(Path siteFolder, MapAccess access) {
        ClassesReloader reloader = new ClassesReloader(
                siteFolder,
                () -> access.published().policy().classes(),
                classes -> access.writer().run(map -> map.put(map.policy().with(classes))));
        access.maintenance().every(Duration.ofSeconds(1), "classes-file", reloader::check);
        return reloader;
    }

    /** A change counts once two checks in a row have found the same text, since a file may be half written. */
    synchronized void check() {
        ClassesOnDisk earlier = candidate;
        candidate = null;
        if (lastRead != null && lastRead.current()) {
            return;
        }
        if (earlier != null && earlier.current()) {
            try {
                apply(earlier);
            } catch (Refusal unsaved) {
                LOG.debug("The new classes wait for the store", unsaved);
            }
        } else {
            candidate = new ClassesOnDisk(file);
        }
    }

    public synchronized ClassesView reload(Caller caller) {
        caller.requireAdministrator("reload the classes");
        apply(new ClassesOnDisk(file));
        if (!error.isEmpty()) {
            throw Refusal.invalid(error);
        }
        return view();
    }

    private void apply(ClassesOnDisk reading) {
        Optional<ClassesParser.Parsed> parsed;
        try {
            parsed = reading.classes();
        } catch (Refusal bad) {
            if (!bad.getMessage().equals(error)) {
                LOG.warn("The earlier classes stay in force: {}", bad.getMessage());
            }
            error = bad.getMessage();
            lastRead = reading;
            return;
        }
        Classes classes = parsed.map(ClassesParser.Parsed::classes).orElseGet(Classes::builtIn);
        if (!classes.equals(inForce.get())) {
            install.accept(classes);
            LOG.info("The classes are now {}", classes.classes().keySet());
        }
        source = parsed.isPresent() ? file.toString() : BUILT_IN;
        ignored = parsed.map(ClassesParser.Parsed::ignored).orElse(List.of());
        error = "";
        lastRead = reading;
    }

    public synchronized ClassesView view() {
        return viewOf(inForce.get(), source, error, ignored);
    }

    public static ClassesView viewOf(Classes classes, String source, String error, List<String> ignored) {
        List<ClassesView.Entry> entries = classes.classes().values().stream()
                .map(each -> new ClassesView.Entry(
                        each.name(),
                        each.kind().name(),
                        each.priority(),
                        each.weight(),
                        each.nodepool(),
                        classes.defaults().containsValue(each.name()),
                        each.users()))
                .toList();
        return new ClassesView(source, error, ignored, entries);
    }
}
