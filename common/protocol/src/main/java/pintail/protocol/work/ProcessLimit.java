package pintail.protocol.work;

import java.util.List;
import java.util.Map;
import pintail.protocol.text.Refusal;
import pintail.protocol.text.Texts;

/**
 * One of Linux's limits on a process, as a variable {@code DUCC_RLIMIT_<resource>} asks for it.
 *
 * @param value digits in the kernel's unit, or {@code unlimited}
 */
public record ProcessLimit(String resource, String value) {
    private static final String PREFIX = "DUCC_RLIMIT_";
    private static final String UNLIMITED = "unlimited";
    private static final List<String> RESOURCES = List.of(
            "AS",
            "CORE",
            "CPU",
            "DATA",
            "FSIZE",
            "LOCKS",
            "MEMLOCK",
            "MSGQUEUE",
            "NICE",
            "NOFILE",
            "NPROC",
            "RSS",
            "RTPRIO",
            "RTTIME",
            "SIGPENDING",
            "STACK");

    public ProcessLimit {
        if (!RESOURCES.contains(resource)) {
            throw Refusal.invalid(
                    Texts.oneLine(PREFIX + resource) + " names no limit: they are " + String.join(", ", RESOURCES));
        }
        if (!value.matches("\\d{1,19}|" + UNLIMITED)) {
            throw Refusal.invalid(
                    PREFIX + resource + ": '" + Texts.oneLine(value) + "' is neither a number nor " + UNLIMITED);
        }
    }

    public static List<ProcessLimit> allIn(Map<String, String> environment) {
        return environment.entrySet().stream()
                .filter(variable -> variable.getKey().startsWith(PREFIX))
                .map(variable -> new ProcessLimit(
                        variable.getKey().substring(PREFIX.length()),
                        variable.getValue().strip().replaceFirst("^-1$", UNLIMITED)))
                .toList();
    }
}
