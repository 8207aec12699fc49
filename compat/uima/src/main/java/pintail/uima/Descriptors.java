package pintail.uima;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.uima.UIMAFramework;
import org.apache.uima.cas.CAS;
import org.apache.uima.collection.CollectionReaderDescription;
import org.apache.uima.resource.ResourceCreationSpecifier;
import org.apache.uima.resource.ResourceInitializationException;
import org.apache.uima.resource.ResourceManager;
import org.apache.uima.resource.ResourceSpecifier;
import org.apache.uima.resource.metadata.ConfigurationParameter;
import org.apache.uima.resource.metadata.Import;
import org.apache.uima.resource.metadata.MetaDataObject;
import org.apache.uima.resource.metadata.ResourceMetaData;
import org.apache.uima.resource.metadata.TypeSystemDescription;
import org.apache.uima.util.CasCreationUtils;
import org.apache.uima.util.InvalidXMLException;
import org.apache.uima.util.XMLInputSource;

/** Finds and reads the descriptors that a job names, and applies their overrides. */
final class Descriptors {
    /** One for the whole JVM, so that its pipelines share their models. */
    final ResourceManager resources = UIMAFramework.newDefaultResourceManager();

    private final KeyValueArguments arguments;

    Descriptors(KeyValueArguments arguments) {
        this.arguments = arguments;
    }

    /** {@code slot} is CR, CM, AE, CC or DD. */
    boolean has(String slot) {
        return arguments.find(slot).isPresent();
    }

    String title(String slot) {
        return "the " + slot + " descriptor " + arguments.get(slot);
    }

    URL locate(String slot) throws Fault, IOException {
        String given = arguments.get(slot);
        if (!given.endsWith(".xml")) {
            return named(given, title(slot));
        }
        File file = new File(given).getAbsoluteFile();
        if (!file.isFile()) {
            throw new Fault("the " + slot + " descriptor " + file + " does not exist");
        }
        return file.toURI().toURL();
    }

    URL named(String name, String title) throws Fault {
        try {
            return importOf(name).findAbsoluteUrl(resources);
        } catch (InvalidXMLException missing) {
            throw new Fault(title + " was not found: neither the classpath nor the data path has "
                    + name.replace('.', '/') + ".xml");
        }
    }

    static Import importOf(String name) {
        Import byName = UIMAFramework.getResourceSpecifierFactory().createImport();
        byName.setName(name);
        return byName;
    }

    ResourceSpecifier read(String slot) throws Fault, IOException {
        ResourceSpecifier specifier = parse(locate(slot), title(slot));
        for (String override : arguments.all(slot + ".override")) {
            int equals = override.indexOf('=');
            override(specifier, title(slot), override.substring(0, equals), override.substring(equals + 1));
        }
        return specifier;
    }

    static ResourceSpecifier parse(URL descriptor, String title) throws Fault {
        try {
            return UIMAFramework.getXMLParser().parseResourceSpecifier(new XMLInputSource(descriptor));
        } catch (InvalidXMLException | IOException malformed) {
            throw new Fault(title + " cannot be read", malformed);
        }
    }

    private static void override(ResourceSpecifier specifier, String title, String name, String value) throws Fault {
        if (!(specifier instanceof ResourceCreationSpecifier)) {
            throw new Fault(title + " has no parameters to override");
        }
        ResourceMetaData metaData = ((ResourceCreationSpecifier) specifier).getMetaData();
        ConfigurationParameter[] declared =
                metaData.getConfigurationParameterDeclarations().getConfigurationParameters();
        ConfigurationParameter parameter = Arrays.stream(declared)
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new Fault(title + " has no parameter " + name + " to override; it has "
                        + (declared.length == 0
                                ? "none"
                                : Arrays.stream(declared)
                                        .map(ConfigurationParameter::getName)
                                        .collect(joining(", ")))));
        if (parameter.isMultiValued()) {
            throw new Fault("the parameter " + name + " of " + title + " is an array, which cannot be overridden");
        }
        try {
            metaData.getConfigurationParameterSettings().setParameterValue(name, converted(value, parameter.getType()));
        } catch (IllegalArgumentException malformed) {
            throw new Fault("the parameter " + name + " of " + title + " is of type " + parameter.getType()
                    + ", which '" + value + "' is not");
        }
    }

    private static Object converted(String value, String type) {
        switch (type) {
            case "Integer":
                return Integer.valueOf(value);
            case "Long":
                return Long.valueOf(value);
            case "Float":
                return Float.valueOf(value);
            case "Double":
                return Double.valueOf(value);
            case "Boolean":
                if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
                    throw new IllegalArgumentException(value);
                }
                return Boolean.valueOf(value);
            default:
                return value;
        }
    }

    /** With the types of {@code metaData}, and always the work item's. */
    CAS newCas(MetaDataObject... metaData) throws ResourceInitializationException {
        TypeSystemDescription workitem =
                UIMAFramework.getResourceSpecifierFactory().createTypeSystemDescription();
        workitem.setImports(new Import[] {importOf("org.apache.uima.ducc.FlowControllerTS")});
        List<MetaDataObject> all = new ArrayList<>(Arrays.asList(metaData));
        all.add(workitem);
        return CasCreationUtils.createCas(all, UIMAFramework.getDefaultPerformanceTuningProperties(), resources);
    }

    CollectionReaderDescription reader() throws Fault, IOException {
        ResourceSpecifier specifier = read("CR");
        if (!(specifier instanceof CollectionReaderDescription)) {
            throw new Fault(title("CR") + " does not describe a collection reader");
        }
        return (CollectionReaderDescription) specifier;
    }
}
