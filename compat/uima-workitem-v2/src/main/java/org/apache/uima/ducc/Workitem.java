package org.apache.uima.ducc;

import org.apache.uima.jcas.JCas;
import org.apache.uima.jcas.JCasRegistry;
import org.apache.uima.jcas.cas.TOP;
import org.apache.uima.jcas.cas.TOP_Type;

/** Says what a work item's CAS stands for, and how far it goes after a CAS multiplier. */
public class Workitem extends TOP implements WorkitemFeatures {
    public static final int typeIndexID = JCasRegistry.register(Workitem.class);
    public static final int type = typeIndexID;

    /** For UIMA itself. */
    public Workitem(int address, TOP_Type casType) {
        super(address, casType);
    }

    public Workitem(JCas jcas) {
        super(jcas);
    }

    @Override
    public int getTypeIndexID() {
        return typeIndexID;
    }
}
