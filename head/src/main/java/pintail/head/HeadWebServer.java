package pintail.head;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.web.server.ConfigurableWebServerFactory;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import pintail.head.tls.ListenerTlsConfig;
import pintail.webserver.filters.TimedHttpProtocol;

/** Runs the head's Spring Boot web server, with the components that it is given as beans. */
record HeadWebServer(ConfigurableApplicationContext context) implements AutoCloseable {
    private record Tls(SslBundle bundle) implements WebServerFactoryCustomizer<ConfigurableWebServerFactory> {
        @Override
        public void customize(ConfigurableWebServerFactory server) {
            server.setSslBundles(new DefaultSslBundleRegistry("head", bundle));
            server.setSsl(Ssl.forBundle("head"));
        }
    }

    static HeadWebServer serve(ListenerTlsConfig tlsConfig, int port, List<Object> parts) {
        List<Object> beans = Stream.concat(
                        parts.stream(),
                        Stream.concat(
                                Stream.of(new TimedHttpProtocol.Installer()),
                                Stream.ofNullable(tlsConfig.bundle()).map(Tls::new)))
                .toList();
        return new HeadWebServer(new SpringApplicationBuilder(HeadApplication.class)
                .registerShutdownHook(false)
                .initializers(context -> beans.forEach(bean -> context.getBeanFactory()
                        .registerSingleton(bean.getClass().getName(), bean)))
                .run(
                        "--spring.config.location=classpath:pintail/head/web.properties",
                        "--server.address=" + tlsConfig.listener().address().getHostAddress(),
                        "--server.port=" + port));
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    @Override
    public void close() {
        context.close();
    }
}
