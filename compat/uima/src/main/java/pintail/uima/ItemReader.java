package pintail.uima;

import java.io.IOException;
import org.apache.uima.UIMAFramework;
import org.apache.uima.cas.CAS;
import org.apache.uima.collection.CollectionException;
import org.apache.uima.collection.CollectionReader;
import org.apache.uima.collection.CollectionReaderDescription;
import org.apache.uima.resource.ResourceInitializationException;

/** A job's collection reader, with a CAS of its own. */
final class ItemReader {
    final CAS cas;
    private final CollectionReader reader;

    ItemReader(Descriptors descriptors) throws Fault, IOException {
        CollectionReaderDescription description = descriptors.reader();
        try {
            reader = UIMAFramework.produceCollectionReader(description, descriptors.resources, null);
            cas = descriptors.newCas(reader.getProcessingResourceMetaData());
            reader.typeSystemInit(cas.getTypeSystem());
        } catch (ResourceInitializationException | RuntimeException | LinkageError failure) {
            throw new Fault("the collection reader failed to initialize", failure);
        }
    }

    /** Puts the next item in the CAS, if there is one. */
    boolean next() throws Fault {
        try {
            cas.reset();
            boolean more = reader.hasNext();
            if (more) {
                reader.getNext(cas);
            }
            return more;
        } catch (CollectionException | IOException | RuntimeException | LinkageError failure) {
            throw new Fault("the collection reader failed", failure);
        }
    }

    void close() throws IOException {
        reader.close();
        reader.destroy();
    }
}
