package pintail.protocol.flex;

import java.util.Map;

/** The files of a HADOOP_CONF_DIR that finds the ResourceManager, by name. */
public record FlexClientFiles(Map<String, String> files) {}
