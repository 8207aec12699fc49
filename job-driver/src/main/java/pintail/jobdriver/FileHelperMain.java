package pintail.jobdriver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import pintail.jobdriver.files.FileHelper;
import pintail.transport.daemon.LaunchMechanism;

/** The main class of the file helper, the process through which an agent reads a user's logs and results. */
public final class FileHelperMain {
    private FileHelperMain() {}

    public static void main(String[] arguments) throws IOException {
        LaunchMechanism.avoidHelper();
        new FileHelper().serve(new BufferedReader(new InputStreamReader(System.in, UTF_8)), System.out);
    }
}
