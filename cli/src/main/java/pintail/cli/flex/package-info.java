/** {@code ducc flex}, which manages the elastic YARN. Start with {@link pintail.cli.flex.FlexCommand}. */
package pintail.cli.flex;
