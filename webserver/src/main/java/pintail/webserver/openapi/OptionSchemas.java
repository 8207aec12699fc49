package pintail.webserver.openapi;

import io.swagger.v3.oas.models.media.Schema;
import java.util.EnumSet;
import java.util.Set;
import pintail.orchestrator.validation.Validator;
import pintail.protocol.options.WorkOption;

/** The bodies that hold {@link WorkOption}s, in the forms that the head reads. */
final class OptionSchemas {
    private OptionSchemas() {}

    static Schema<?> work(Schemas schemas) {
        return schemas.named(
                "WorkOptions", () -> of(EnumSet.complementOf(EnumSet.copyOf(Validator.ONLY_FOR_SERVICES))));
    }

    static Schema<?> service(Schemas schemas) {
        return schemas.named(
                "ServiceOptions", () -> of(EnumSet.complementOf(EnumSet.copyOf(Validator.NOT_FOR_SERVICES))));
    }

    private static Schema<?> of(Set<WorkOption> options) {
        Schema<?> body = Schemas.typed("object")
                .description(
                        "The command's options, with _ for -. Null counts as not given; in a change to a service, it restores the default.");
        for (WorkOption option : options) {
            body.addProperty(option.key(), Schemas.orNull(formOf(option)));
            if (option.duccName() != null && !option.duccName().equals(option.key())) {
                Schema<?> alias = option == WorkOption.ENV ? several("object") : formOf(option);
                body.addProperty(
                        option.duccName(), Schemas.orNull(alias.description("DUCC's name for " + option.key())));
            }
        }
        return body.additionalProperties(false);
    }

    private static Schema<?> formOf(WorkOption option) {
        return switch (option) {
            case LINES_TEMPORARY,
                    KEEP_BLANKS,
                    HEADER,
                    NO_REPLACE,
                    STREAM,
                    READY,
                    WHOLE_NODE,
                    ATTACHED,
                    DRY_RUN,
                    SUPPRESS_CONSOLE_LOG,
                    AUTOSTART,
                    STOP_FIRST,
                    START_FIRST,
                    CHECK_TCP -> Schemas.typed("boolean");
            case PING_LOG -> Schemas.typed("boolean", "string");
            case FOLDER_PROOF -> Schemas.typed("object");
            case COMMAND -> Schemas.typed("array").items(scalar());
            case CONSTRAINT, MACHINES, AFTER, AFTER_ANY, NEEDS, ADMINISTRATORS -> several("number");
            case RESOURCE, ENV, INHERITED_ENV -> several("object");
            default -> scalar();
        };
    }

    private static Schema<?> several(String otherType) {
        return Schemas.typed("array", "string", otherType).items(scalar());
    }

    /** Any number may be given as text, and the other way round. */
    private static Schema<?> scalar() {
        return Schemas.typed("string", "number");
    }
}
