/** Accounts for the resources that users and pools hold over time. Read {@link UsageLedger} first. */
package pintail.orchestrator.usage;
