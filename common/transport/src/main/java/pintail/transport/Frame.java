package pintail.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.activemq.command.ActiveMQBytesMessage;
import org.apache.activemq.util.ByteArrayInputStream;
import org.apache.activemq.util.ByteArrayOutputStream;
import org.apache.activemq.util.ByteSequence;
import pintail.protocol.Json;
import pintail.protocol.Secret;
import pintail.protocol.units.Sizes;

/**
 * One entry of an ActiveMQ message between a runner and the broker. Such a message holds as many as were waiting.
 *
 * @param share the share that it is from or about, or the head
 * @param epoch the head's, and 0 from anyone else
 */
public record Frame(Kind kind, Identity share, QueueAddress address, long epoch, ByteSequence body) {
    /** A runner logs in with this and its cluster's id as its name, and the token of any share as its password. */
    public static final String LOGIN_PREFIX = "runner:";

    /** A message takes no more frames once it has this many bytes. */
    public static final long BATCH_BYTES = 256 * Sizes.KIB;

    private static final int FORMAT = 1;
    private static final int OVERHEAD_BYTES = 256;
    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final QueueAddress NO_ADDRESS = new QueueAddress("");
    private static final ByteSequence NO_BODY = new ByteSequence(new byte[0]);

    /** New kinds go last, since a frame holds its kind's position. */
    public enum Kind {
        /** JSON from the share, or the head, to the address. */
        MESSAGE,
        /** From a runner: it hosts the share, whose token is the body. */
        ATTACH,
        /** From a runner: the share is a driver that now reads its processes' reports. */
        LISTEN,
        /** From a runner: the share has ended. From the broker: it is refused, for the reason in the body. */
        DETACH,
        /** From the broker: the share's driver may have missed its reports. */
        REPEAT
    }

    public static Frame of(Kind kind, Identity share) {
        return new Frame(kind, share, NO_ADDRESS, 0, NO_BODY);
    }

    public static Frame attach(Identity share, Secret token) {
        return withText(Kind.ATTACH, share, token.value());
    }

    public static Frame refusal(Identity share, String reason) {
        return withText(Kind.DETACH, share, reason);
    }

    public static Frame message(Identity sender, QueueAddress to, Object message) {
        return new Frame(Kind.MESSAGE, sender, to, 0, new ByteSequence(Json.MAPPER.writeValueAsBytes(message)));
    }

    private static Frame withText(Kind kind, Identity share, String text) {
        return new Frame(kind, share, NO_ADDRESS, 0, new ByteSequence(text.getBytes(UTF_8)));
    }

    public String text() {
        return new String(body.data, body.offset, body.length, UTF_8);
    }

    /** About how many bytes of memory it holds. */
    public long weight() {
        return OVERHEAD_BYTES + (long) share.name().length() + address.queue().length() + body.length;
    }

    @SuppressWarnings("EnumOrdinal")
    public static ActiveMQBytesMessage pack(List<Frame> frames) {
        var bytes = new ByteArrayOutputStream(
                Math.toIntExact(frames.stream().mapToLong(Frame::weight).sum()));
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            for (Frame frame : frames) {
                out.writeByte(frame.kind.ordinal());
                out.writeUTF(frame.share.toString());
                out.writeUTF(frame.address.queue());
                out.writeLong(frame.epoch);
                out.writeInt(frame.body.length);
                out.write(frame.body.data, frame.body.offset, frame.body.length);
            }
        } catch (IOException tooLong) {
            throw new UncheckedIOException(tooLong);
        }
        ActiveMQBytesMessage message = new ActiveMQBytesMessage();
        message.setContent(bytes.toByteSequence());
        return message;
    }

    /** Each body is a copy, so that one that waits does not keep the others in memory. */
    public static List<Frame> unpack(ByteSequence content) throws IOException {
        List<Frame> frames = new ArrayList<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(content))) {
            if (in.readByte() != FORMAT) {
                throw new IOException("a runner and the broker are of different versions");
            }
            while (in.available() > 0) {
                Kind kind = KINDS.get(in.readByte());
                Identity share = Identity.parse(in.readUTF());
                QueueAddress address = new QueueAddress(in.readUTF());
                long epoch = in.readLong();
                byte[] body = new byte[Objects.checkIndex(in.readInt(), in.available() + 1)];
                in.readFully(body);
                frames.add(new Frame(kind, share, address, epoch, new ByteSequence(body)));
            }
        } catch (RuntimeException malformed) {
            throw new IOException("a frame is malformed", malformed);
        }
        return frames;
    }
}
