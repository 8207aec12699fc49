/**
 * Scheduling classes and nodepools, and the parser of DUCC's {@code ducc.classes}. Start with {@link
 * pintail.resourcemanager.classes.Classes}.
 */
package pintail.resourcemanager.classes;
