/**
 * Writes scripts and kickstart commands in which attributes' values stay text, and never run as code. Start with {@link
 * ProfileScriptWriter}.
 */
package pintail.provisioner.profiles.script;
