package pintail.protocol.applications;

import pintail.protocol.api.ResourcesView;

/** A new application id, and the largest share that the application could ask for. */
public record NewApplication(ApplicationId id, ResourcesView largestShare) {}
