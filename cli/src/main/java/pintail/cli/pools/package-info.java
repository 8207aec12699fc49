/** The commands for quota pools and their usage. Start with {@link pintail.cli.pools.PoolCommand}. */
package pintail.cli.pools;
