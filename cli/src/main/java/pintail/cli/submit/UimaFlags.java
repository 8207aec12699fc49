package pintail.cli.submit;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import pintail.protocol.options.WorkOption;

/** The options of a UIMA job. The head reads their text. */
final class UimaFlags {
    static final List<WorkFlag> ALL = List.of(
            flag(WorkOption.DRIVER_DESCRIPTOR_CR, "DESCRIPTOR", "Source: a UIMA collection reader, by path or name"),
            flag(WorkOption.DRIVER_DESCRIPTOR_CR_OVERRIDES, "LIST", "Its parameters, as 'a=1 b=2'"),
            flag(WorkOption.PROCESS_DESCRIPTOR_CM, "DESCRIPTOR", "The pipeline's CAS multiplier"),
            flag(WorkOption.PROCESS_DESCRIPTOR_CM_OVERRIDES, "LIST", "Its parameters"),
            flag(WorkOption.PROCESS_DESCRIPTOR_AE, "DESCRIPTOR", "The pipeline's analysis engine"),
            flag(WorkOption.PROCESS_DESCRIPTOR_AE_OVERRIDES, "LIST", "Its parameters"),
            flag(WorkOption.PROCESS_DESCRIPTOR_CC, "DESCRIPTOR", "The pipeline's CAS consumer"),
            flag(WorkOption.PROCESS_DESCRIPTOR_CC_OVERRIDES, "LIST", "Its parameters"),
            flag(WorkOption.PROCESS_DESCRIPTOR_DD, "DESCRIPTOR", "A UIMA-AS deployment in place of those three"),
            flag(WorkOption.CLASSPATH, "PATH", "UIMA and your classes; by default $CLASSPATH"),
            flag(WorkOption.JVM, "PROGRAM", "The java to run them with"),
            flag(WorkOption.DRIVER_JVM_ARGS, "LIST", "For the reader's JVM"),
            flag(WorkOption.PROCESS_JVM_ARGS, "LIST", "For the pipelines' JVM"),
            flag(WorkOption.DRIVER_EXCEPTION_HANDLER, "CLASS", "Your IErrorHandler"),
            flag(WorkOption.DRIVER_EXCEPTION_HANDLER_ARGUMENTS, "TEXT", "For it, or for the built-in one"),
            flag(WorkOption.PROCESS_ERROR_WINDOW_THRESHOLD, "N", "Errors that end a job process; 0 for none"),
            flag(WorkOption.PROCESS_ERROR_WINDOW_SIZE, "N", "Among this many items"),
            flag(WorkOption.PROCESS_GET_META_TIME_MAX, "MINUTES", "Longest time for the pipelines' JVM to come up"),
            flag(WorkOption.DRIVER_DEBUG, "PORT", "Attach the reader to a debugger that listens"),
            flag(WorkOption.PROCESS_DEBUG, "PORT", "Attach one job process to a debugger"));

    private UimaFlags() {}

    private static WorkFlag flag(WorkOption key, String label, String help) {
        Set<WorkFlag.Use> uses = key.name().startsWith("DRIVER_DESCRIPTOR")
                ? EnumSet.of(WorkFlag.Use.SUBMIT)
                : EnumSet.of(WorkFlag.Use.SUBMIT, WorkFlag.Use.RETRY);
        return WorkFlag.flag(key, label.equals("PORT") ? OptionType.DEBUGGER : OptionType.TEXT, label, uses, help);
    }
}
