package org.apache.uima.ducc;

public interface IErrorHandlerDirective {
    boolean isKillJob();

    boolean isKillProcess();

    /** False has the item run again. */
    boolean isKillWorkItem();
}
