/** Lines, columns and messages, as the other packages share them. Start with {@link LineReader}. */
package pintail.jobdriver.text;
