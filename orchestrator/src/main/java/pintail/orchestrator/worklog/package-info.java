/** Has agents write each work's {@code ducc.log}, and save each job's environment. Read {@link WorkLogs} first. */
package pintail.orchestrator.worklog;
