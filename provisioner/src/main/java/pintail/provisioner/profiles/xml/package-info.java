/** Reads a profile's XML, and keeps the author's text apart from attributes' values. Start with {@link Text}. */
package pintail.provisioner.profiles.xml;
