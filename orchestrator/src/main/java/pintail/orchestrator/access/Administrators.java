package pintail.orchestrator.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pintail.protocol.UserName;
import pintail.protocol.api.AdministratorsView;
import pintail.protocol.state.StateFolder;
import pintail.protocol.text.Texts;
import pintail.protocol.units.Sizes;

/**
 * Decides who is an administrator: root, the head's owner, and the logins in {@code ducc.administrators}, which is read
 * for each check.
 */
public final class Administrators {
    private static final Logger LOG = LoggerFactory.getLogger(Administrators.class);
    private static final long MAX_FILE_BYTES = 64 * Sizes.KIB;
    /** Not a number, which is what a uid with no account goes by. */
    private static final Pattern LOGIN = Pattern.compile("(?!\\d+$)[\\p{L}\\d_][\\p{L}\\p{M}\\d_.@\\\\-]*\\$?");

    private final Path file;
    private final UserName owner;
    private final AtomicReference<Reading> last = new AtomicReference<>(Reading.EMPTY);

    record Reading(List<UserName> listed, List<String> problems) {
        static final Reading EMPTY = new Reading(List.of(), List.of());
    }

    public Administrators(Path siteFolder, UserName owner) {
        this.file = siteFolder.resolve(StateFolder.ADMINISTRATORS);
        this.owner = owner;
        read();
    }

    UserName owner() {
        return owner;
    }

    boolean include(UserName user) {
        return user.equals(owner) || user.equals(UserName.ROOT) || read().listed.contains(user);
    }

    public AdministratorsView view(Caller caller) {
        caller.requireAdministrator("list the administrators");
        Reading reading = read();
        return new AdministratorsView(
                file.toString(), Stream.of(UserName.ROOT, owner).distinct().toList(), reading.listed, reading.problems);
    }

    private Reading read() {
        Reading reading = fromDisk();
        if (!last.getAndSet(reading).equals(reading)) {
            LOG.info("The listed administrators are now {}", reading.listed);
            reading.problems.forEach(LOG::warn);
        }
        return reading;
    }

    private Reading fromDisk() {
        try {
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
            if (!attributes.isRegularFile() || attributes.size() > MAX_FILE_BYTES) {
                return unusable("it is not a plain file of at most " + Sizes.format(MAX_FILE_BYTES));
            }
            if (attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
                return unusable("everyone may write to it");
            }
            return parse(new String(Files.readAllBytes(file), UTF_8));
        } catch (NoSuchFileException missing) {
            return Reading.EMPTY;
        } catch (AccessDeniedException closed) {
            return unusable("the head may not read it");
        } catch (IOException failure) {
            return unusable(String.valueOf(failure.getMessage()));
        }
    }

    private static Reading unusable(String why) {
        return new Reading(List.of(), List.of(StateFolder.ADMINISTRATORS + " grants nothing: " + why));
    }

    static Reading parse(String text) {
        Set<UserName> listed = new LinkedHashSet<>();
        List<String> problems = new ArrayList<>();
        List<String> lines = Texts.withoutByteOrderMark(text).lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            String entry = lines.get(index)
                    .replaceFirst("(?s)#.*", "")
                    .replaceAll("\\h", " ")
                    .strip();
            if (LOGIN.matcher(entry).matches()) {
                listed.add(new UserName(entry));
            } else if (!entry.isEmpty()) {
                problems.add(StateFolder.ADMINISTRATORS + ":" + (index + 1) + " grants nothing: " + faultOf(entry));
            }
        }
        return new Reading(List.copyOf(listed), problems);
    }

    /**
     * The file as a whole is not refused for its encoding, or an accent in a comment would remove every administrator.
     */
    private static String faultOf(String entry) {
        return entry.contains("\uFFFD") || entry.contains("\0")
                ? "it is not UTF-8 text: save the file as UTF-8"
                : "'" + Texts.oneLine(entry) + "' is not one login";
    }
}
