package org.apache.uima.ducc;

/** Unless it is told otherwise, it fails the item and nothing else. */
public class ErrorHandlerDirective implements IErrorHandlerDirective {
    private boolean job;
    private boolean process;
    private boolean item;

    public ErrorHandlerDirective() {
        this(false, false, true);
    }

    public ErrorHandlerDirective(boolean killJob, boolean killProcess, boolean killWorkItem) {
        job = killJob;
        process = killProcess;
        item = killWorkItem;
    }

    @Override
    public boolean isKillJob() {
        return job;
    }

    @Override
    public boolean isKillProcess() {
        return process;
    }

    @Override
    public boolean isKillWorkItem() {
        return item;
    }

    public void setKillJob() {
        job = true;
    }

    public void resetKillJob() {
        job = false;
    }

    public void setKillProcess() {
        process = true;
    }

    public void resetKillProcess() {
        process = false;
    }

    public void setKillWorkItem() {
        item = true;
    }

    public void resetKillWorkItem() {
        item = false;
    }
}
