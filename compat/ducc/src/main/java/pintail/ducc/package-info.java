/**
 * DUCC's commands for users, such as {@code ducc_submit}, with DUCC's options, output and exit codes. Start with
 * {@link pintail.ducc.UserCommands}.
 */
package pintail.ducc;
