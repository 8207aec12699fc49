import java.util.List;
import org.apache.uima.UIMAFramework;
import org.apache.uima.analysis_engine.AnalysisEngine;
import org.apache.uima.cas.CAS;
import org.apache.uima.collection.CasConsumer;
import org.apache.uima.collection.CollectionReader;
import org.apache.uima.resource.ResourceSpecifier;
import org.apache.uima.util.CasCreationUtils;
import org.apache.uima.util.XMLInputSource;

/** The example's pipeline in one JVM with nothing of Pintail's, to compare with. Its argument is the output folder. */
public final class Plain {
    private Plain() {}

    public static void main(String[] arguments) throws Exception {
        CollectionReader reader = UIMAFramework.produceCollectionReader(descriptor("Reader"));
        AnalysisEngine engine = UIMAFramework.produceAnalysisEngine(descriptor("Tokens"));
        var writing = UIMAFramework.getXMLParser().parseCasConsumerDescription(new XMLInputSource("descriptors/Writer.xml"));
        writing.getMetaData().getConfigurationParameterSettings().setParameterValue("OutputDirectory", arguments[0]);
        CasConsumer writer = UIMAFramework.produceCasConsumer(writing);
        CAS cas = CasCreationUtils.createCas(List.of(reader.getMetaData(), engine.getMetaData(), writer.getMetaData()));
        while (reader.hasNext()) {
            reader.getNext(cas);
            engine.process(cas);
            writer.processCas(cas);
            cas.reset();
        }
    }

    private static ResourceSpecifier descriptor(String name) throws Exception {
        return UIMAFramework.getXMLParser().parseResourceSpecifier(new XMLInputSource("descriptors/" + name + ".xml"));
    }
}
