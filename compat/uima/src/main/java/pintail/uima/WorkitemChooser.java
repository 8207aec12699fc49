package pintail.uima;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.jar.JarFile;

/** A Java agent, which adds the {@code Workitem} class that suits the user's version of UIMA to their classpath. */
public final class WorkitemChooser {
    private static final String ONLY_IN_VERSION_3 = "org/apache/uima/cas/impl/TypeSystemConstants.class";

    private WorkitemChooser() {}

    public static void premain(String arguments, Instrumentation jvm) throws IOException, URISyntaxException {
        Path adapter = Paths.get(WorkitemChooser.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        int version = ClassLoader.getSystemResource(ONLY_IN_VERSION_3) == null ? 2 : 3;
        try (JarFile jar = new JarFile(adapter.resolveSibling("pintail.uima-workitem-v" + version + ".jar")
                .toFile())) {
            jvm.appendToSystemClassLoaderSearch(jar);
        }
    }
}
