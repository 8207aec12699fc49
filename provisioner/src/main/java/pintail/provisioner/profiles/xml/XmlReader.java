package pintail.provisioner.profiles.xml;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.ext.DefaultHandler2;

/** Parses a profile's XML, and opens nothing that the XML names. */
public final class XmlReader extends DefaultHandler2 {
    private static final String DOCUMENT = "urn:pintail:profile";
    private static final Pattern XML_DECLARATION = Pattern.compile("\\A(\\s*+)<\\?xml[^>\\n]*>");

    private final IntFunction<SourceLocation> locations;
    private final Deque<Element> open = new ArrayDeque<>();
    private final StringBuilder characters = new StringBuilder();
    private @Nullable Locator locator;
    private int line = 1;

    private XmlReader(IntFunction<SourceLocation> locations) {
        this.locations = locations;
        open.push(new Element("", Map.of(), new ArrayList<>(), locations.apply(1)));
    }

    public static Element document(Path file, String rootName) {
        Element root = new XmlReader(line -> new SourceLocation(file, line))
                .parse(withoutDeclaration(ProfileFiles.readXml(file)));
        if (!root.name().equals(rootName)) {
            throw root.location().fault("the root element is <" + root.name() + ">, and must be <" + rootName + ">");
        }
        return root;
    }

    /** Text and elements with no root around them. {@code places} says where each of its lines is. */
    public static List<Content> fragment(String xml, IntFunction<SourceLocation> locations) {
        return new XmlReader(locations)
                .parse("<fragment>" + withoutDeclaration(xml) + "</fragment>")
                .content();
    }

    /** It has no use once the text is decoded, and the parser would refuse it after an empty line. */
    private static String withoutDeclaration(String xml) {
        return XML_DECLARATION.matcher(xml).replaceFirst("$1");
    }

    private Element parse(String xml) {
        InputSource source = new InputSource(new StringReader(EntityMarks.mark(xml)));
        source.setSystemId(DOCUMENT);
        try {
            parser().parse(source, this);
        } catch (SAXParseException malformed) {
            int at = DOCUMENT.equals(malformed.getSystemId()) ? Math.max(line, malformed.getLineNumber()) : line;
            throw locations.apply(at).fault("malformed XML: " + malformed.getMessage());
        } catch (SAXException | IOException malformed) {
            throw here().fault("malformed XML: " + malformed.getMessage());
        }
        return open.element().children().get(0);
    }

    private SAXParser parser() {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
            factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
            SAXParser parser = factory.newSAXParser();
            parser.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            parser.setProperty("jdk.xml.entityExpansionLimit", "10000");
            parser.setProperty("jdk.xml.totalEntitySizeLimit", String.valueOf(ProfileFiles.MAX_BYTES));
            parser.setProperty("jdk.xml.maxElementDepth", "32");
            parser.setProperty("http://xml.org/sax/properties/declaration-handler", this);
            return parser;
        } catch (ParserConfigurationException | SAXException unsupported) {
            throw new IllegalStateException(unsupported);
        }
    }

    /** Inside an entity the parser counts that entity's lines, so the document's last line stands. */
    private SourceLocation here() {
        if (locator != null && DOCUMENT.equals(locator.getSystemId())) {
            line = Math.max(line, locator.getLineNumber());
        }
        return locations.apply(line);
    }

    @Override
    public void setDocumentLocator(Locator locator) {
        this.locator = locator;
    }

    @Override
    public void externalEntityDecl(String name, @Nullable String publicId, @Nullable String systemId) {
        throw here().fault("the entity " + name + " is external, and is never loaded: use <include>");
    }

    @Override
    public void skippedEntity(String name) {
        throw here().fault("unknown entity &" + name + ";");
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes given) {
        endText();
        Map<String, Text> attributes = new HashMap<>();
        for (int i = 0; i < given.getLength(); i++) {
            attributes.put(given.getQName(i), EntityMarks.read(given.getValue(i), locations));
        }
        open.push(new Element(name, Map.copyOf(attributes), new ArrayList<>(), here()));
    }

    @Override
    public void endElement(String uri, String localName, String name) {
        endText();
        Element done = open.pop();
        open.element()
                .content()
                .add(new Element(name, done.attributes(), List.copyOf(done.content()), done.location()));
    }

    @Override
    public void characters(char[] text, int start, int length) {
        here();
        characters.append(text, start, length);
    }

    @Override
    public void ignorableWhitespace(char[] text, int start, int length) {
        characters(text, start, length);
    }

    private void endText() {
        if (!characters.isEmpty()) {
            open.element().content().add(EntityMarks.read(characters.toString(), locations));
            characters.setLength(0);
        }
    }
}
