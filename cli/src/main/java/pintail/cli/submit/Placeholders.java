package pintail.cli.submit;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pintail.cli.shell.Invoker;
import pintail.protocol.service.InstanceSpec;

/** DUCC's {@code ${name}}, which stands for a Java system property or else one of the caller's variables. */
public final class Placeholders {
    /** The variables that work gets unasked from DUCC's commands. The last is known only once an instance starts. */
    public static final List<String> PROPAGATED = List.of("USER", "HOME", "LANG", InstanceSpec.NUMBER_VARIABLE);

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]{0,256})}");

    private Placeholders() {}

    static String expand(String value, Invoker caller) {
        return PLACEHOLDER.matcher(value).replaceAll(placeholder -> {
            String found = lookUp(placeholder.group(1), caller);
            if (found == null && (caller.acting() || !PROPAGATED.contains(placeholder.group(1)))) {
                caller.terminal().warnAsDucc("undefined placeholder " + placeholder.group() + " not replaced");
            }
            return Matcher.quoteReplacement(requireNonNullElse(found, placeholder.group()));
        });
    }

    private static @Nullable String lookUp(String name, Invoker caller) {
        if (name.equals("DUCC_HOME")) {
            return caller.variable(name)
                    .filter(site -> !caller.acting())
                    .orElse(caller.installation().toString());
        }
        // A file that another user wrote must not be able to draw an administrator's variables into their work.
        return caller.acting()
                ? null
                : System.getProperties().getProperty(name, caller.environment().get(name));
    }
}
