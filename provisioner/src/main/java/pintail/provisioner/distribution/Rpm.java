package pintail.provisioner.distribution;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import pintail.protocol.text.Refusal;

/**
 * The metadata of an RPM file.
 *
 * @param label name-version-release.arch, which is safe as a file name
 * @param stream its module's name and stream, or empty
 * @param payloadSha256 empty in packages from before RPM 4.14
 */
record Rpm(
        Path file,
        String name,
        String arch,
        String label,
        String stream,
        Instant built,
        boolean source,
        long payloadStart,
        String payloadSha256) {
    private static final int LEAD_MAGIC = 0xedabeedb;
    private static final int LEAD_BYTES = 96;

    // Tags of the signature.
    private static final int LONG_SIZE = 270;
    private static final int HEADER_SHA256 = 273;
    private static final int SIZE = 1000;

    // Tags of the header.
    private static final int NAME = 1000;
    private static final int VERSION = 1001;
    private static final int RELEASE = 1002;
    private static final int BUILD_TIME = 1006;
    private static final int ARCH = 1022;
    private static final int SOURCE_RPM = 1044;
    private static final int SOURCE_PACKAGE = 1106;
    private static final int PAYLOAD_DIGEST = 5092;
    private static final int MODULARITY_LABEL = 5096;

    private static final Pattern LABEL = Pattern.compile("[\\p{Graph}&&[^/\\\\]]{1,250}");

    static Rpm read(Path file) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            if (in.readInt() != LEAD_MAGIC) {
                throw damaged(file, "it does not start like one");
            }
            in.skipNBytes(LEAD_BYTES - Integer.BYTES);
            RpmHeader signature = RpmHeader.read(in);
            int padding = -signature.length() & 7;
            in.skipNBytes(padding);
            RpmHeader header = RpmHeader.read(in);
            long headerStart = (long) LEAD_BYTES + signature.length() + padding;
            if (Files.size(file) - headerStart < Math.max(signature.number(SIZE), signature.number(LONG_SIZE))) {
                throw new EOFException();
            }
            String promised = signature.text(HEADER_SHA256);
            if (!promised.isEmpty() && !promised.equals(header.sha256())) {
                throw damaged(file, "its header does not match its checksum");
            }
            return describe(file, header, headerStart + header.length());
        } catch (EOFException cut) {
            throw damaged(file, "it is cut short");
        } catch (RpmHeader.Malformed malformed) {
            throw damaged(file, "its header is malformed");
        }
    }

    private static Rpm describe(Path file, RpmHeader header, long payloadStart) throws RpmHeader.Malformed {
        String name = header.text(NAME);
        String arch = header.text(ARCH);
        String label = name + "-" + header.text(VERSION) + "-" + header.text(RELEASE) + "." + arch;
        if (name.isEmpty() || arch.isEmpty() || !LABEL.matcher(label).matches()) {
            throw damaged(file, "its header gives no usable name");
        }
        // The label is name:stream:version:context.
        String stream = Arrays.stream(header.text(MODULARITY_LABEL).split(":", -1))
                .limit(2)
                .collect(Collectors.joining(":"));
        boolean source = header.text(SOURCE_RPM).isEmpty() || header.number(SOURCE_PACKAGE) > 0;
        return new Rpm(
                file,
                name,
                arch,
                label,
                stream,
                Instant.ofEpochSecond(header.number(BUILD_TIME)),
                source,
                payloadStart,
                header.text(PAYLOAD_DIGEST));
    }

    /** Reads the whole file, so it is left to the packages that are kept. */
    void verifyPayload() throws IOException {
        if (Sha256.isOne(payloadSha256) && !payloadSha256.equals(Sha256.of(file, payloadStart))) {
            throw damaged(file, "its content does not match its checksum");
        }
    }

    private static Refusal damaged(Path file, String why) {
        return Refusal.invalid(file + " is not a sound RPM: " + why);
    }
}
