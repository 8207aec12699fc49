package pintail.provisioner.profiles.xml;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries references to attributes through the XML parser, which knows only declared entities. Each becomes a mark
 * between two noncharacters, so the parser never sees a value.
 */
final class EntityMarks {
    private static final String NAME = "[A-Za-z_][\\w./:-]*+";
    private static final Pattern DECLARATION = Pattern.compile("<!ENTITY\\s+(" + NAME + ")");
    private static final Pattern VERBATIM =
            Pattern.compile("<!--.*?(?:-->|\\z)|<!\\[CDATA\\[.*?(?:]]>|\\z)", Pattern.DOTALL);
    private static final Pattern REFERENCE = Pattern.compile(VERBATIM + "|&(" + NAME + ");", Pattern.DOTALL);
    private static final Pattern MARK = Pattern.compile("\uFDD0(" + NAME + ")#(\\d{1,9})\uFDD1");

    private EntityMarks() {}

    static String mark(String xml) {
        Set<String> declared = new HashSet<>(List.of("lt", "gt", "amp", "quot", "apos"));
        DECLARATION
                .matcher(VERBATIM.matcher(xml).replaceAll(""))
                .results()
                .forEach(found -> declared.add(found.group(1)));
        StringBuilder marked = new StringBuilder();
        int rest = 0;
        int line = 1;
        for (Matcher found = REFERENCE.matcher(xml); found.find(); ) {
            String name = found.group(1);
            if (name != null && !declared.contains(name)) {
                line += ProfileFiles.lineEnds(xml, rest, found.start());
                marked.append(xml, rest, found.start()).append("\uFDD0" + name + "#" + line + "\uFDD1");
                rest = found.end();
            }
        }
        return marked.append(xml, rest, xml.length()).toString();
    }

    static Text read(String marked, IntFunction<SourceLocation> locations) {
        List<Text.Piece> pieces = new ArrayList<>();
        int rest = 0;
        for (Matcher found = MARK.matcher(marked); found.find(); rest = found.end()) {
            pieces.add(new Text.Literal(marked.substring(rest, found.start())));
            pieces.add(new Text.Entity(found.group(1), locations.apply(Integer.parseInt(found.group(2)))));
        }
        pieces.add(new Text.Literal(marked.substring(rest)));
        return Text.join(List.of(new Text(pieces)));
    }
}
