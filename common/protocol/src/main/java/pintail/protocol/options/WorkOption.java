package pintail.protocol.options;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a submission's JSON: each constant's name in lower case, which is also its command-line option with
 * {@code _} for {@code -}. Numbers may be given as text.
 */
public enum WorkOption {
    KIND,
    /** An array: the program and its arguments. */
    COMMAND,
    SHELL,
    RANGE,
    LINES,
    /** Whether the {@link #LINES} file is a copy of stdin that the job should delete. */
    LINES_TEMPORARY,
    /** Whether the {@link #LINES} are taken exactly, with their trailing blanks and their quotes. */
    KEEP_BLANKS,
    GLOB,
    GENERATOR,
    HEADER,
    COLSEP,
    NO_REPLACE,
    OUTPUT,
    STREAM,
    BATCH,
    READY,
    MEMORY("process_memory_size"),
    CPUS,
    GPUS,
    DISK,
    /** A site's counted resources: an object, or text such as {@code licence=1,bandwidth=5}. */
    RESOURCE,
    /** One {@link Constraint} or an array of them. */
    CONSTRAINT,
    /** Node names, in an array or separated by blanks or commas. */
    MACHINES("machine_list"),
    /** Reserves a whole node, through the default RESERVE class. */
    WHOLE_NODE,
    /** Like {@link #AFTER_ANY}, ids in an array or separated by commas. */
    AFTER,
    AFTER_ANY,
    CRON,
    /** The zone of {@link #CRON}, such as {@code Europe/Paris}. */
    TIME_ZONE,
    PROCESSES("process_deployments_max"),
    MIN_PROCESSES,
    PIPELINES("process_pipeline_count"),
    CLASS("scheduling_class"),
    POOL,
    PRIORITY,
    ITEM_TIMEOUT("process_per_item_time_max"),
    TIME_LIMIT,
    RETRIES,
    MAX_ERRORS,
    MAX_PROCESS_FAILURES("process_failures_limit"),
    MAX_INIT_FAILURES("process_initialization_failures_cap"),
    INIT_TIMEOUT("process_initialization_time_max"),
    /** An object, or an array of {@code K=V}. */
    ENV("environment"),
    /** An object: the submitter's own variables, which {@link #ENV} and Pintail's override. */
    INHERITED_ENV,
    /** In octal, as text. */
    UMASK,
    /** An object: a {@link FolderProof}. */
    FOLDER_PROOF,
    DESCRIPTION,
    LOG_DIR("log_directory"),
    WORKING_DIRECTORY,
    SUBMITTER_PID,
    /** Whether a terminal feeds the program's stdin and wants its stderr apart. */
    ATTACHED,
    DRY_RUN,
    /** Whether the processes' output goes to no log file. */
    SUPPRESS_CONSOLE_LOG,
    /** A duration: the work is cancelled once its owner has not looked at it for that long. */
    CANCEL_UNWATCHED,
    /** From here to {@link #PROCESS_DEBUG}, the options of a UIMA job, each as DUCC's text. */
    DRIVER_DESCRIPTOR_CR("driver_descriptor_CR"),
    DRIVER_DESCRIPTOR_CR_OVERRIDES("driver_descriptor_CR_overrides"),
    PROCESS_DESCRIPTOR_CM("process_descriptor_CM"),
    PROCESS_DESCRIPTOR_CM_OVERRIDES("process_descriptor_CM_overrides"),
    PROCESS_DESCRIPTOR_AE("process_descriptor_AE"),
    PROCESS_DESCRIPTOR_AE_OVERRIDES("process_descriptor_AE_overrides"),
    PROCESS_DESCRIPTOR_CC("process_descriptor_CC"),
    PROCESS_DESCRIPTOR_CC_OVERRIDES("process_descriptor_CC_overrides"),
    PROCESS_DESCRIPTOR_DD("process_descriptor_DD"),
    CLASSPATH,
    JVM,
    DRIVER_JVM_ARGS("driver_jvm_args"),
    PROCESS_JVM_ARGS("process_jvm_args"),
    DRIVER_EXCEPTION_HANDLER("driver_exception_handler"),
    DRIVER_EXCEPTION_HANDLER_ARGUMENTS("driver_exception_handler_arguments"),
    PROCESS_ERROR_WINDOW_THRESHOLD("process_error_window_threshold"),
    PROCESS_ERROR_WINDOW_SIZE("process_error_window_size"),
    PROCESS_GET_META_TIME_MAX("process_get_meta_time_max"),
    DRIVER_DEBUG("driver_debug"),
    PROCESS_DEBUG("process_debug"),
    /** Names of services, in an array or separated by blanks or commas. */
    NEEDS("service_dependency"),
    /** A service's. This and all below are for services alone. */
    NAME,
    INSTANCES,
    MIN_INSTANCES,
    MAX_INSTANCES,
    /** The same as the {@link #MODE} autostart. */
    AUTOSTART,
    MODE,
    LINGER,
    /** Logins, in an array or separated by blanks or commas. */
    ADMINISTRATORS,
    MAX_FAILURES,
    FAILURE_WINDOW,
    /** That an instance must have ended before its successor starts, which is the default. */
    STOP_FIRST,
    /** Whether a successor starts while the instance that it replaces still runs. */
    START_FIRST,
    CHECK_COMMAND,
    CHECK_URL,
    /** Whether to check that its address takes connections. */
    CHECK_TCP,
    CHECK_INTERVAL,
    CHECK_TIMEOUT,
    CHECK_FAILURES,
    /** A subclass of DUCC's {@code AServicePing}, which runs on {@link #JVM}. */
    PING_CLASS("service_ping_class"),
    PING_ARGUMENTS("service_ping_arguments"),
    PING_CLASSPATH("service_ping_classpath"),
    PING_JVM_ARGS("service_ping_jvm_args"),
    /** Whether the pinger's output goes to the instance's log. */
    PING_LOG("service_ping_dolog"),
    /** Where a ping-only service is, as {@code host:port}. */
    ADDRESS;

    private final @Nullable String duccName;

    WorkOption() {
        this.duccName = null;
    }

    WorkOption(String duccName) {
        this.duccName = duccName;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** DUCC's name for it, under which a bare size is in GB and a bare duration in minutes. */
    public @Nullable String duccName() {
        return duccName;
    }
}
