/**
 * What a UIMA job runs, and how that is read from DUCC's options. Start with {@link pintail.protocol.uima.UimaJob}.
 */
package pintail.protocol.uima;
