/** Administers the quota pools, whose rules the resource manager defines. Read {@link PoolController} first. */
package pintail.orchestrator.pools;
