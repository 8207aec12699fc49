/**
 * Serves installers over HTTP, and takes hosts through an install. Start with {@link InstallRoutes}, then {@link
 * InstallManager}.
 */
package pintail.provisioner.install;
