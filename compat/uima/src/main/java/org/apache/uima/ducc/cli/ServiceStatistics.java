package org.apache.uima.ducc.cli;

/** The name under which DUCC's later releases have it, and their pingers import it. */
public class ServiceStatistics extends org.apache.uima.ducc.common.ServiceStatistics {
    private static final long serialVersionUID = 1L;

    public ServiceStatistics(boolean alive, boolean healthy, String info) {
        super(alive, healthy, info);
    }
}
