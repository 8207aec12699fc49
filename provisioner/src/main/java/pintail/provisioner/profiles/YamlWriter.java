package pintail.provisioner.profiles;

import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** SnakeYAML, set to write ASCII that cloud-init's parser reads back as the same values. */
final class YamlWriter extends Representer {
    /** Other text is quoted, since parsers differ on what is a number or a date. SnakeYAML quotes "no" and its kin. */
    private static final Pattern WORD = Pattern.compile("[a-z][a-z_]*");

    private YamlWriter(DumperOptions options) {
        super(options);
        representers.put(String.class, text -> string((String) text));
    }

    static String write(Map<?, ?> map) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setAllowUnicode(false);
        options.setSplitLines(false);
        return new Yaml(new YamlWriter(options), options).dump(map);
    }

    private Node string(String text) {
        ScalarStyle style = WORD.matcher(text).matches() ? ScalarStyle.PLAIN : ScalarStyle.DOUBLE_QUOTED;
        return representScalar(Tag.STR, text, text.endsWith("\n") ? ScalarStyle.LITERAL : style);
    }
}
