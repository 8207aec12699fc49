package pintail.orchestrator.writer;

import pintail.orchestrator.map.PublishedMap;
import pintail.orchestrator.timer.Maintenance;

/**
 * What a background component needs to follow the OR map: it reads {@code published}, changes the map through
 * {@code writer}, and has {@code maintenance} run its periodic checks.
 */
public record MapAccess(MapWriter writer, PublishedMap published, Maintenance maintenance) {}
