/**
 * {@code ducc simulate}, which replays a trace of jobs through the real scheduler in virtual time. Start with {@link
 * pintail.head.simulate.Replay}.
 */
package pintail.head.simulate;
