/**
 * The tree of quota pools, its rules and edits, and the import of YuniKorn's queues. Start with {@link
 * pintail.resourcemanager.pools.PoolTree}.
 */
package pintail.resourcemanager.pools;
