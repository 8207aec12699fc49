/**
 * An elastic Hadoop YARN in Myriad's style, whose NodeManagers run in shares and grow and shrink with demand. Start
 * with {@link pintail.frameworks.flex.YarnPlugin}.
 */
package pintail.frameworks.flex;
