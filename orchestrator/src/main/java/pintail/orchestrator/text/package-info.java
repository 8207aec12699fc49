/** Checks on text that comes from outside: {@link TextLimits} and {@link Utf8File}. */
package pintail.orchestrator.text;
