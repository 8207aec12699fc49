package pintail.uima;

import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.uima.resource.ResourceSpecifier;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A UIMA-AS deployment descriptor, of which a job takes the top descriptor. */
final class Deployment {
    private Deployment() {}

    static ResourceSpecifier topDescriptor(Descriptors descriptors) throws Fault, IOException {
        URL location = descriptors.locate("DD");
        String title = descriptors.title("DD");
        Element root = parse(location, title);
        for (Element remote : beneath(root, "remoteAnalysisEngine")) {
            throw new Fault(title + " has the remoteAnalysisEngine '" + remote.getAttribute("key") + "', "
                    + Fault.WITHOUT_UIMA_AS);
        }
        for (Element custom : beneath(root, "custom")) {
            throw new Fault(
                    title + " has the custom setting '" + custom.getAttribute("name") + "', " + Fault.WITHOUT_UIMA_AS);
        }
        Element top = beneath(root, "topDescriptor").stream()
                .flatMap(element -> beneath(element, "import").stream())
                .findFirst()
                .orElseThrow(() -> new Fault(title + " is no deployment descriptor: it imports no topDescriptor"));
        System.err.println("ducc: the top descriptor of " + location
                + " runs in each pipeline; its queue, scale-out and error settings do not apply");
        String topTitle = "the top descriptor " + top.getAttribute("name") + top.getAttribute("location");
        return Descriptors.parse(
                top.hasAttribute("name")
                        ? descriptors.named(top.getAttribute("name"), topTitle)
                        : new URL(location, top.getAttribute("location")),
                topTitle);
    }

    private static Element parse(URL location, String title) throws Fault {
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newInstance();
        parsers.setNamespaceAware(true);
        try {
            return parsers.newDocumentBuilder().parse(location.toString()).getDocumentElement();
        } catch (ParserConfigurationException | SAXException | IOException malformed) {
            throw new Fault(title + " cannot be read", malformed);
        }
    }

    private static List<Element> beneath(Element parent, String name) {
        NodeList found = parent.getElementsByTagNameNS("*", name);
        return IntStream.range(0, found.getLength())
                .mapToObj(index -> (Element) found.item(index))
                .collect(Collectors.toList());
    }
}
