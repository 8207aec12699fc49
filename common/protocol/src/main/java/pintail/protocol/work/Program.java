package pintail.protocol.work;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;

/** What a share runs: a command with its arguments, or bash text. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Program {
    @JsonTypeName("command")
    record Command(List<String> arguments) implements Program {
        public Command {
            arguments = List.copyOf(arguments);
        }
    }

    @JsonTypeName("shell")
    record Shell(String text) implements Program {
        /** Runs {@code text} as it stands. A pipeline fails if any of its commands does. */
        @Override
        public List<String> arguments() {
            return List.of("bash", "-o", "pipefail", "-c", text, "ducc");
        }
    }

    List<String> arguments();
}
