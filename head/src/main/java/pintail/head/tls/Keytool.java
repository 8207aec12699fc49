package pintail.head.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import pintail.protocol.text.Texts;

/**
 * Runs the JDK's {@code keytool}, its only way to make certificates. The stores lie in a private folder, so their
 * password is no secret.
 */
final class Keytool {
    static final String PASSWORD = "pintail";

    private Keytool() {}

    /** Adds an elliptic-curve key and its certificate, which is good from yesterday, since clocks differ. */
    static void generate(Path store, String alias, String name, int days, List<String> options)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-genkeypair",
                "-keystore",
                store.toString(),
                "-storetype",
                "PKCS12",
                "-storepass",
                PASSWORD,
                "-alias",
                alias,
                "-dname",
                "CN=" + name,
                "-keyalg",
                "EC",
                "-groupname",
                "secp256r1",
                "-startdate",
                "-1d",
                "-validity",
                Integer.toString(days)));
        command.addAll(options);
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getOutputStream().close();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException("keytool could not make a certificate: " + Texts.oneLine(output));
        }
    }
}
