/**
 * The REST messages of the elastic YARN, which follow Apache Myriad's. Start with
 * {@link pintail.protocol.flex.FlexView}.
 */
package pintail.protocol.flex;
