/** Parses and evaluates the conditions on a profile's elements. Start with {@link Condition}. */
package pintail.provisioner.profiles.condition;
