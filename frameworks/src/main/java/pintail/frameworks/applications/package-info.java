/**
 * Applications in YARN's style: a user's master asks for containers and launches programs in them. Start with {@link
 * pintail.frameworks.applications.ApplicationPlugin}.
 */
package pintail.frameworks.applications;
