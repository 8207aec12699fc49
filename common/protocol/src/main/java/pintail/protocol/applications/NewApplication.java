package pintail.protocol.applications;

import pintail.protocol.api.ResourcesView;

public record NewApplication(ApplicationId id, ResourcesView largestShare) {}
