package pintail.protocol.flex;

import java.util.List;

/** The tasks that a request has added or removed, and what its sender should know. */
public record FlexAnswer(List<FlexTaskId> tasks, List<String> warnings) {}
