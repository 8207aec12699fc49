package pintail.head;

import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration;
import org.springframework.context.annotation.Import;
import pintail.head.metrics.ClusterMetrics;
import pintail.webserver.WebServer;

/** The head's Spring Boot configuration. {@link HeadWebServer} gives it the components that it serves. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = UserDetailsServiceAutoConfiguration.class)
@Import({WebServer.class, ClusterMetrics.class})
class HeadApplication {}
