/** The entry point of users' requests to submit, change and cancel work: {@link Controller}. */
package pintail.orchestrator.controller;
