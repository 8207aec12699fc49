/** {@code ducc demo}, a first job on a local cluster. Start with {@link pintail.launcher.demo.DemoCommand}. */
package pintail.launcher.demo;
