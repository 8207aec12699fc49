/** Turns a request's options into a checked specification of work. Read {@link Validator} first. */
package pintail.orchestrator.validation;
