/** The head's Prometheus metrics. Start with {@link pintail.head.metrics.ClusterMetrics}. */
package pintail.head.metrics;
