/**
 * Mesos' scheduler API: frameworks subscribe, get offers of shares, and launch tasks in them. Start with {@link
 * pintail.frameworks.mesos.MesosPlugin}.
 */
package pintail.frameworks.mesos;
