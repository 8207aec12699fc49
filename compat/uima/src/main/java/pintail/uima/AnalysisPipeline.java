package pintail.uima;

import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.uima.ResourceSpecifierFactory;
import org.apache.uima.UIMAFramework;
import org.apache.uima.analysis_engine.AnalysisEngine;
import org.apache.uima.analysis_engine.AnalysisEngineDescription;
import org.apache.uima.analysis_engine.AnalysisEngineManagement;
import org.apache.uima.analysis_engine.AnalysisEngineProcessException;
import org.apache.uima.analysis_engine.metadata.AnalysisEngineMetaData;
import org.apache.uima.analysis_engine.metadata.FixedFlow;
import org.apache.uima.analysis_engine.metadata.FlowControllerDeclaration;
import org.apache.uima.cas.CAS;
import org.apache.uima.resource.ResourceInitializationException;
import org.apache.uima.resource.ResourceSpecifier;
import org.apache.uima.resource.metadata.ProcessingResourceMetaData;

/** One instance of a job's analysis, with a CAS of its own. It is for one thread. */
final class AnalysisPipeline {
    private static final List<String> SLOTS = Arrays.asList("CM", "AE", "CC");

    final CAS cas;
    private final AnalysisEngine engine;

    AnalysisPipeline(Descriptors descriptors) throws Fault, IOException {
        ResourceSpecifier specifier =
                descriptors.has("DD") ? Deployment.topDescriptor(descriptors) : aggregate(descriptors);

        try {
            engine = UIMAFramework.produceAnalysisEngine(specifier, descriptors.resources, null);
            cas = casFor(engine.getProcessingResourceMetaData(), descriptors);
        } catch (ResourceInitializationException | RuntimeException | LinkageError failure) {
            throw new Fault("the pipeline failed to initialize", failure);
        }
    }

    /**
     * As in one JVM, it has the reader's types too. DUCC did without, so a job whose reader is out of reach still runs.
     */
    private static CAS casFor(ProcessingResourceMetaData engine, Descriptors descriptors)
            throws ResourceInitializationException {
        try {
            return descriptors.newCas(engine, descriptors.reader().getCollectionReaderMetaData());
        } catch (Fault | IOException | ResourceInitializationException apart) {
            System.err.println(
                    "ducc: the pipeline knows only its own types, not the reader's: " + Fault.summary(apart));
            return descriptors.newCas(engine);
        }
    }

    private static AnalysisEngineDescription aggregate(Descriptors descriptors) throws Fault, IOException {
        ResourceSpecifierFactory factory = UIMAFramework.getResourceSpecifierFactory();
        AnalysisEngineDescription aggregate = factory.createAnalysisEngineDescription();
        aggregate.setFrameworkImplementation("org.apache.uima.java");
        aggregate.setPrimitive(false);
        List<String> slots = SLOTS.stream().filter(descriptors::has).collect(Collectors.toList());
        for (String slot : slots) {
            aggregate.getDelegateAnalysisEngineSpecifiersWithImports().put(slot, descriptors.read(slot));
        }
        FlowControllerDeclaration controller = factory.createFlowControllerDeclaration();
        controller.setKey("flow");
        controller.setImport(Descriptors.importOf("org.apache.uima.ducc.FlowController"));
        aggregate.setFlowControllerDeclaration(controller);
        FixedFlow flow = factory.createFixedFlow();
        flow.setFixedFlow(slots.toArray(new String[0]));
        AnalysisEngineMetaData metaData = aggregate.getAnalysisEngineMetaData();
        metaData.setName("Pipeline");
        metaData.setFlowConstraints(flow);
        // UIMA refuses an aggregate that allows more than one of its delegates does, and consumers allow little.
        metaData.getOperationalProperties().setMultipleDeploymentAllowed(false);
        return aggregate;
    }

    /** Runs what is in the CAS, and returns the milliseconds that each component took. */
    Map<String, Long> process() throws AnalysisEngineProcessException {
        Map<String, Long> before = timeSpent();
        engine.process(cas);
        Map<String, Long> taken = timeSpent();
        taken.replaceAll((component, total) -> total - before.getOrDefault(component, 0L));
        return taken;
    }

    private Map<String, Long> timeSpent() {
        Map<String, Long> spent = new LinkedHashMap<>();
        collect(engine.getManagementInterface(), "", spent);
        return spent;
    }

    /** A component is named by its keys, from the top down. */
    private static void collect(AnalysisEngineManagement component, String path, Map<String, Long> spent) {
        if (component.getComponents().isEmpty()) {
            spent.put(path.isEmpty() ? component.getName() : path, component.getAnalysisTime());
        }
        component.getComponents().forEach((key, delegate) -> {
            if (!key.equals("_FlowController") && !(path.isEmpty() && key.equals("flow"))) {
                collect(delegate, path.isEmpty() ? key : path + "/" + key, spent);
            }
        });
    }

    void destroy() {
        engine.destroy();
    }
}
