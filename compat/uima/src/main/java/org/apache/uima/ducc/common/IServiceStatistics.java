package org.apache.uima.ducc.common;

import java.io.Serializable;

/** A pinger's answer. Only {@code alive} decides anything; the rest is shown. */
public interface IServiceStatistics extends Serializable {
    boolean isAlive();

    boolean isHealthy();

    String getInfo();

    void setAlive(boolean alive);

    void setHealthy(boolean healthy);

    void setInfo(String info);
}
