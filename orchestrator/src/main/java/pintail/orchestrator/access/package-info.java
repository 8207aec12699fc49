/**
 * Authentication, authorization and the audit log, for users and for nodes. Read {@link Authenticator} first, and then
 * {@link Caller}.
 */
package pintail.orchestrator.access;
