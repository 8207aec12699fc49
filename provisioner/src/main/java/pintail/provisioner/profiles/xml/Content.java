package pintail.provisioner.profiles.xml;

/** What an element holds. */
public sealed interface Content permits Element, Text {}
