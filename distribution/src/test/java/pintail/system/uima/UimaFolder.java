package pintail.system.uima;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import pintail.system.support.Shell;

/** A working folder with descriptors of the {@link Parts}, and the options of a job that runs them. */
public record UimaFolder(Shell shell, Map<String, Object> options) {
    private static final String HEAD =
            " xmlns='http://uima.apache.org/resourceSpecifier'><frameworkImplementation>org.apache.uima.java</frameworkImplementation>";

    static UimaFolder of(Shell home, Path uima, String... items) {
        Shell shell = home.in(home.write("uima-" + UUID.randomUUID() + "/items", String.join("\n", items))
                .getParent());
        shell.write("Reader.xml", """
            <collectionReaderDescription%s<implementationName>%s</implementationName>
            <processingResourceMetaData><name>Reader</name></processingResourceMetaData></collectionReaderDescription>
            """.formatted(HEAD, Parts.Reader.class.getName()));
        shell.write("by/name/Annotator.xml", engine(Parts.Annotator.class.getName(), false));
        shell.write("Splitter.xml", engine(Parts.Splitter.class.getName(), true));
        Path classes = Path.of(System.getProperty("pintail.home")).resolveSibling("test-classes");
        return new UimaFolder(
                shell,
                Map.of(
                        "working_directory", shell.folder().toString(),
                        "log_dir", "logs",
                        "memory", "400M",
                        "processes", 1,
                        "pipelines", 1,
                        "classpath", ".:" + classes + ":" + uima + "/*",
                        "driver_jvm_args", "-XX:TieredStopAtLevel=1",
                        "process_jvm_args", "-XX:TieredStopAtLevel=1",
                        "driver_descriptor_CR", "Reader.xml",
                        "process_descriptor_AE", "by.name.Annotator"));
    }

    /** With {@link Parts.Buffer} as its pipeline. */
    public static UimaFolder buffering(Shell home, String... items) {
        UimaFolder folder = of(home, Path.of(System.getProperty("pintail.home")).resolveSibling("uima-2"), items);
        folder.shell.write("Buffer.xml", engine(Parts.Buffer.class.getName(), false));
        return folder.with("process_descriptor_AE", "Buffer.xml");
    }

    static String engine(String implementation, boolean multiplies) {
        return """
            <analysisEngineDescription%s<primitive>true</primitive><annotatorImplementationName>%s</annotatorImplementationName>
            <analysisEngineMetaData><name>Part</name>
            <configurationParameters>
              <configurationParameter><name>Label</name><type>String</type></configurationParameter>
              <configurationParameter><name>Count</name><type>Integer</type></configurationParameter>
            </configurationParameters>
            <configurationParameterSettings><nameValuePair><name>Label</name><value><string>AE</string></value></nameValuePair></configurationParameterSettings>
            <operationalProperties><modifiesCas>true</modifiesCas><multipleDeploymentAllowed>true</multipleDeploymentAllowed>
            <outputsNewCASes>%s</outputsNewCASes></operationalProperties></analysisEngineMetaData></analysisEngineDescription>
            """.formatted(HEAD, implementation, multiplies);
    }

    public UimaFolder with(String key, Object value) {
        Map<String, Object> changed = new HashMap<>(options);
        changed.put(key, value);
        return new UimaFolder(shell, changed);
    }

    public List<String> events() {
        return shell.lines("events");
    }
}
