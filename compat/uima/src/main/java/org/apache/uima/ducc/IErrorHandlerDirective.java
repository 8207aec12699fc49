package org.apache.uima.ducc;

/** An error handler's answer: whether to end the job, the process and the item. */
public interface IErrorHandlerDirective {
    boolean isKillJob();

    boolean isKillProcess();

    /** False has the item run again. */
    boolean isKillWorkItem();
}
