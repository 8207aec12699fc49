package pintail.provisioner.profiles.graph;

import pintail.provisioner.profiles.condition.Condition;
import pintail.provisioner.profiles.xml.SourceLocation;

/** An edge, by which {@code from} includes {@code to}, or an order, by which {@code from} comes first. */
public record Link(String from, String to, Condition condition, SourceLocation location) {}
