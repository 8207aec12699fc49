package pintail.agent.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.logfolder.FolderProofs;
import pintail.logfolder.LogFolderClaim;
import pintail.protocol.ShareId;
import pintail.protocol.WorkId;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.work.FolderProof;
import pintail.protocol.work.WorkFolder;

/** Holds enter.sh and the Java classes that have the same rules to the same cases. */
class LogFolderRulesTest extends NodeFixture {
    private final UUID work = UUID.randomUUID();

    @Override
    boolean cgroups() {
        return false;
    }

    /** {@code present} says what is already at 7, 7.2, 7.3 and so on. */
    @ParameterizedTest
    @CsvSource({
        "free, 7",
        "own, 7",
        "other, 7.2",
        "unmarked, 7.2",
        "file, 7.2",
        "deadLink, 7.2",
        "markerIsFolder, 7.2",
        "linkToOwn, 7",
        "other own, 7.2",
        "other unmarked file, 7.4",
        "other free own, 7.2"
    })
    void bothClaimTheSameFolder(String present, String expected) throws IOException {
        Path byJava = prepare("java", present);
        Path byScript = prepare("script", present);
        Path byBoth = prepare("both", present);

        assertThat(LogFolderClaim.find(byJava.resolve("7"), work)).isEqualTo(byJava.resolve(expected));
        assertThat(LogFolderClaim.claim(byJava.resolve("7"), work, 0077)).isEqualTo(byJava.resolve(expected));
        assertThat(launchIn(byScript, 1)).isEqualTo(byScript.resolve(expected));
        assertThat(describe(byJava, expected)).isEqualTo(describe(byScript, expected));

        assertThat(LogFolderClaim.claim(byScript.resolve("7"), work, 0077)).isEqualTo(byScript.resolve(expected));
        assertThat(LogFolderClaim.claim(byBoth.resolve("7"), work, 0077)).isEqualTo(launchIn(byBoth, 2));
    }

    private Path launchIn(Path parent, int share) {
        ShareId id = begin(
                new ShareId(new WorkId(7), share), command("true").work(work).logsIn(parent));
        return Path.of(ended(id).logDirectory());
    }

    private Path prepare(String name, String present) throws IOException {
        Path parent = Files.createDirectory(home.resolve(name));
        int number = 1;
        for (String kind : present.split(" ", -1)) {
            Path path = parent.resolve(number == 1 ? "7" : "7." + number);
            number++;
            switch (kind) {
                case "own" -> marked(path, work);
                case "other" -> marked(path, UUID.randomUUID());
                case "unmarked" -> Files.createDirectory(path);
                case "file" -> Files.createFile(path);
                case "deadLink" -> Files.createSymbolicLink(path, parent.resolve("nowhere"));
                case "markerIsFolder" -> Files.createDirectories(path.resolve(WorkFolder.MARKER));
                case "linkToOwn" -> Files.createSymbolicLink(path, marked(parent.resolve("elsewhere"), work));
                default -> assertThat(kind).isEqualTo("free");
            }
        }
        return parent;
    }

    private static Path marked(Path folder, UUID owner) throws IOException {
        Files.writeString(Files.createDirectory(folder).resolve(WorkFolder.MARKER), owner + "\n");
        return folder;
    }

    /** The parent's entries, and the claimed folder's marker and modes. */
    private static List<String> describe(Path parent, String claimed) throws IOException {
        List<String> facts = new ArrayList<>();
        try (Stream<Path> entries = Files.list(parent)) {
            entries.sorted().forEach(entry -> facts.add(entry.getFileName().toString()));
        }
        Path marker = parent.resolve(claimed).resolve(WorkFolder.MARKER);
        facts.add(Files.readString(marker));
        facts.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(marker)));
        facts.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(marker.getParent())));
        return facts;
    }

    /** The submitter saw {@code logs}, and no {@code logs/later} yet. */
    @ParameterizedTest
    @CsvSource({
        "same, false, true",
        "same, true, true",
        "removed, false, false",
        "removed, true, true",
        "replaced, false, false",
        "replaced, true, true",
        "unrelated, false, false",
        "unrelated, true, false"
    })
    void bothAcceptTheSameProofs(String change, boolean afterProof, boolean accepted) throws IOException {
        Path logs = Files.createDirectory(home.resolve("logs"));
        List<String> inodes = change.equals("unrelated")
                ? List.of(FolderProof.ABSENT, "0", "0")
                : List.of(FolderProof.ABSENT, inode(logs), inode(home));
        var seen = new FolderProof.Folder(logs + "/later", inodes);
        long taken = afterProof ? 1 : Long.MAX_VALUE;
        if (change.equals("removed") || change.equals("replaced")) {
            Files.move(logs, home.resolve("old"));
        }
        if (change.equals("replaced")) {
            Files.createDirectory(logs);
        }

        assertThat(FolderProofs.matches(seen, taken)).isEqualTo(accepted);
        ShareStatus status =
                run(command("true").logsIn(Path.of(seen.path())).proof(new FolderProof(taken, null, seen)));
        assertThat(status.end().cause())
                .isEqualTo(accepted ? ShareStatus.Cause.EXITED : ShareStatus.Cause.LAUNCH_FAILED);
    }

    private static String inode(Path path) throws IOException {
        return Files.getAttribute(path, "unix:ino").toString();
    }
}
