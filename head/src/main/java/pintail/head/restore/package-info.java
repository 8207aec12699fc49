/**
 * {@code ducc restore}, which makes a state folder from a backup. Start with {@link pintail.head.restore.Restoration}.
 */
package pintail.head.restore;
