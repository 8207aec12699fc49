package pintail.benchmarks;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;

/** A TLS client that never blocks. All are on the {@link EventLoop}'s thread, so they share their large buffers. */
final class TlsSocket {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);
    private static final ByteBuffer INCOMING = ByteBuffer.allocate(256 << 10);
    private static final ByteBuffer DECRYPTED = ByteBuffer.allocate(INCOMING.capacity() + (32 << 10));
    private static final ByteBuffer ENCRYPTED = ByteBuffer.allocate(32 << 10);

    private final SocketChannel channel;
    private final SelectionKey key;
    private final SSLEngine engine;
    private final Deque<ByteBuffer> plainUnsent = new ArrayDeque<>();
    private final Deque<ByteBuffer> unsent = new ArrayDeque<>();
    private ByteBuffer partialRecord = NOTHING;

    /** It names no peer to its engine, so that no session is resumed: each node would have a first handshake of its own. */
    @SuppressWarnings("AddressSelection")
    TlsSocket(EventLoop loop, SSLContext tls, URI broker, SimulatedConnection owner) throws IOException {
        engine = tls.createSSLEngine();
        engine.setUseClientMode(true);
        channel = SocketChannel.open();
        try {
            channel.configureBlocking(false);
            channel.socket().setTcpNoDelay(true);
            key = channel.register(loop.selector, SelectionKey.OP_CONNECT, owner);
            if (channel.connect(new InetSocketAddress(broker.getHost(), broker.getPort()))) {
                key.interestOps(SelectionKey.OP_WRITE);
            }
        } catch (IOException refused) {
            channel.close();
            throw refused;
        }
    }

    /** Does what the selector says can be done, and returns the bytes that have come. The next call overwrites them. */
    ByteBuffer serve() throws IOException {
        DECRYPTED.clear();
        if (channel.finishConnect()) {
            if (key.isReadable()) {
                read();
            }
            flush();
        }
        return DECRYPTED.flip();
    }

    private void read() throws IOException {
        if (channel.read(INCOMING.clear().put(partialRecord)) < 0) {
            throw new EOFException();
        }
        INCOMING.flip();
        while (INCOMING.hasRemaining()) {
            SSLEngineResult.Status status = engine.unwrap(INCOMING, DECRYPTED).getStatus();
            if (status == SSLEngineResult.Status.BUFFER_UNDERFLOW) {
                break;
            }
            requireOk(status);
            shakeHands();
        }
        partialRecord = INCOMING.hasRemaining() ? copyOf(INCOMING) : NOTHING;
    }

    private void shakeHands() throws IOException {
        for (HandshakeStatus need = engine.getHandshakeStatus();
                need == HandshakeStatus.NEED_TASK || need == HandshakeStatus.NEED_WRAP;
                need = engine.getHandshakeStatus()) {
            if (need == HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else {
                encrypt(NOTHING);
            }
        }
    }

    /** Keeps the bytes until {@link #flush}. */
    void write(ByteBuffer bytes) {
        plainUnsent.add(bytes);
    }

    void flush() throws IOException {
        if (!channel.isConnected()) {
            return;
        }
        while (!plainUnsent.isEmpty() && engine.getHandshakeStatus() == HandshakeStatus.NOT_HANDSHAKING) {
            encrypt(plainUnsent.element());
            shakeHands();
            if (!plainUnsent.element().hasRemaining()) {
                plainUnsent.remove();
            }
        }
        if (!unsent.isEmpty()) {
            channel.write(unsent.toArray(ByteBuffer[]::new));
            unsent.removeIf(record -> !record.hasRemaining());
        }
        key.interestOps(SelectionKey.OP_READ | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    }

    private void encrypt(ByteBuffer plain) throws IOException {
        requireOk(engine.wrap(plain, ENCRYPTED.clear()).getStatus());
        unsent.add(copyOf(ENCRYPTED.flip()));
    }

    private static void requireOk(SSLEngineResult.Status status) throws IOException {
        if (status != SSLEngineResult.Status.OK) {
            throw new IOException("TLS says " + status);
        }
    }

    private static ByteBuffer copyOf(ByteBuffer bytes) {
        return ByteBuffer.allocate(bytes.remaining()).put(bytes).flip();
    }

    void close() {
        try {
            channel.close();
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
