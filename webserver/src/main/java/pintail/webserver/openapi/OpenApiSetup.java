package pintail.webserver.openapi;

import static java.util.Objects.requireNonNullElse;

import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import pintail.orchestrator.access.Caller;

/**
 * Serves the API's description, and leaves all the work for it to the first request, so that the head starts sooner.
 */
@Configuration(proxyBeanMethods = false)
public class OpenApiSetup {
    @Bean
    static BeanFactoryPostProcessor lazySpringdoc() {
        return beans -> {
            for (String name : beans.getBeanDefinitionNames()) {
                BeanDefinition bean = beans.getBeanDefinition(name);
                if (requireNonNullElse(bean.getFactoryBeanName(), name).startsWith("org.springdoc.")) {
                    bean.setLazyInit(true);
                }
            }
        };
    }

    @Bean
    @Lazy
    ApiDescription apiDescription(@Qualifier("requestMappingHandlerMapping") RequestMappingHandlerMapping mappings) {
        SpringDocUtils.getConfig().addRequestWrapperToIgnore(Caller.class);
        return new ApiDescription(mappings);
    }
}
