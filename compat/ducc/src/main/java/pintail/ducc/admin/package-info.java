/**
 * DUCC's commands for administrators, such as {@code start_ducc}, and the site's files that they read. Start with
 * {@link pintail.ducc.admin.AdminCommands}.
 */
package pintail.ducc.admin;
