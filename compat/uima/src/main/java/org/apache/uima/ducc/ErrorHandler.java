package org.apache.uima.ducc;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** For handlers that build on DUCC's: it ends the job once more than {@code max_job_errors} items have failed. */
public class ErrorHandler implements IErrorHandler {
    private static final Pattern LIMIT = Pattern.compile("(?i)(?:max_job_errors|KillJobLimit)=[\"']?(\\d{1,9})");

    private final AtomicInteger errors = new AtomicInteger();
    private volatile int limit = 15;

    public ErrorHandler() {}

    public ErrorHandler(@Nullable String initializationData) {
        takeLimit(initializationData);
    }

    @Override
    public void initialize(@Nullable String initializationData) {
        takeLimit(initializationData);
    }

    private void takeLimit(@Nullable String arguments) {
        Matcher given = LIMIT.matcher(String.valueOf(arguments));
        if (given.find()) {
            limit = Integer.parseInt(given.group(1));
        }
    }

    @Override
    public IErrorHandlerDirective handle(String serializedCAS, Object exception) {
        return new ErrorHandlerDirective(errors.incrementAndGet() > limit, false, true);
    }
}
