/**
 * The logic of a job's driver: it leases items to job processes, retries them, and accepts one result for each. Its
 * clock, messaging and storage are parameters, so it can be simulated. Start with {@link Driver}.
 */
package pintail.jobdriver.driver;
