package org.apache.uima.ducc;

import org.apache.uima.cas.Type;
import org.apache.uima.jcas.JCas;
import org.apache.uima.jcas.cas.TOP_Type;

/** UIMA 2 wants one of these beside each JCas class. */
public class Workitem_Type extends TOP_Type {
    public static final int typeIndexID = Workitem.typeIndexID;

    public Workitem_Type(JCas jcas, Type type) {
        super(jcas, type);
    }
}
