package pintail.uima;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.uima.analysis_engine.AnalysisEngineProcessException;
import org.xml.sax.SAXException;

/** A whole job in one thread of one JVM, for debugging. It stops at the first item that fails. */
final class AllInOne {
    private AllInOne() {}

    static int run(KeyValueArguments arguments) throws Fault, IOException, SAXException {
        Descriptors descriptors = new Descriptors(arguments);
        ItemReader reader = new ItemReader(descriptors);
        AnalysisPipeline pipeline = new AnalysisPipeline(descriptors);
        Map<String, Long> spent = new LinkedHashMap<>();
        long done = 0;
        for (; reader.next(); done++) {
            // By way of XMI, so that the pipeline sees just what it would see in a job process.
            pipeline.cas.reset();
            CasCodec.unpack(CasCodec.pack(CasCodec.toXmi(reader.cas)), pipeline.cas);
            try {
                pipeline.process().forEach((component, millis) -> spent.merge(component, millis, Long::sum));
            } catch (AnalysisEngineProcessException failure) {
                throw new Fault("item " + done + " (" + CasCodec.nameOf(reader.cas) + ") failed", failure);
            }
        }
        pipeline.destroy();
        reader.close();
        System.err.println("ducc: items done: " + done + "; milliseconds in each component: " + spent);
        return done > 0 ? 0 : 1;
    }
}
