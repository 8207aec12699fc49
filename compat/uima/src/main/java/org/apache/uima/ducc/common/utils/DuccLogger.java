package org.apache.uima.ducc.common.utils;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.uima.ducc.common.utils.id.DuccId;
import org.jspecify.annotations.Nullable;

/** As much of DUCC's logger as pingers use. It prints to stdout, and leaves out debug and trace lines. */
public class DuccLogger {
    private final String name;

    private DuccLogger(String name) {
        this.name = name;
    }

    public static DuccLogger getLogger(String name, @Nullable String component) {
        return new DuccLogger(name);
    }

    public static DuccLogger getLogger(Class<?> type, @Nullable String component) {
        return new DuccLogger(type.getName());
    }

    public static DuccLogger getLogger(String name) {
        return new DuccLogger(name);
    }

    public static DuccLogger getLogger(Class<?> type) {
        return new DuccLogger(type.getName());
    }

    public boolean isDebug() {
        return false;
    }

    public boolean isTrace() {
        return false;
    }

    public void trace(String method, @Nullable DuccId id, Object... words) {}

    public void trace(String method, @Nullable DuccId id, Throwable cause, Object... words) {}

    public void debug(String method, @Nullable DuccId id, Object... words) {}

    public void debug(String method, @Nullable DuccId id, Throwable cause, Object... words) {}

    public void info(String method, @Nullable DuccId id, Object... words) {
        print("INFO", method, null, words);
    }

    public void info(String method, @Nullable DuccId id, Throwable cause, Object... words) {
        print("INFO", method, cause, words);
    }

    public void warn(String method, @Nullable DuccId id, Object... words) {
        print("WARN", method, null, words);
    }

    public void warn(String method, @Nullable DuccId id, Throwable cause, Object... words) {
        print("WARN", method, cause, words);
    }

    public void error(String method, @Nullable DuccId id, Object... words) {
        print("ERROR", method, null, words);
    }

    public void error(String method, @Nullable DuccId id, Throwable cause, Object... words) {
        print("ERROR", method, cause, words);
    }

    private void print(String level, String method, @Nullable Throwable cause, Object[] words) {
        System.out.println(level + " " + name + "." + method + ": "
                + Arrays.stream(words).map(String::valueOf).collect(Collectors.joining(" ")));
        if (cause != null) {
            cause.printStackTrace(System.out);
        }
    }
}
