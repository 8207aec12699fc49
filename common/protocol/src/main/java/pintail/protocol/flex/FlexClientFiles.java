package pintail.protocol.flex;

import java.util.Map;

/** The files of a HADOOP_CONF_DIR that finds the ResourceManager, by name. */
public record FlexClientFiles(Map<String, String> files) {
    /** Each has this in a comment, which tells it from one that a person wrote. */
    public static final String MARK = "Written by ducc flex client, which overwrites it.";
}
