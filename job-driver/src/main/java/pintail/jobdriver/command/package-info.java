/**
 * Runs a job's command once for each item, with the item in place of its placeholders. Start with {@link
 * CommandPipeline}.
 */
package pintail.jobdriver.command;
