package pintail.webserver.openapi;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.HeaderParameter;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import pintail.protocol.api.Headers;
import pintail.webserver.Problem;

/** Completes what springdoc finds, the paths and their parameters, from {@link Routes} and the routes' own types. */
final class ApiDescription implements OpenApiCustomizer {
    private static final String PREFIX = "/api/v1";
    private static final String OVERRIDE = "X-HTTP-Method-Override";
    private static final String TOKEN = "token";
    private static final String PROBLEM = "Problem";
    private static final String TOO_MANY = "TooManyRequests";

    private final RequestMappingHandlerMapping mappings;

    ApiDescription(RequestMappingHandlerMapping mappings) {
        this.mappings = mappings;
    }

    @Override
    public void customise(OpenAPI api) {
        Schemas schemas = new Schemas();
        api.getPaths()
                .forEach((path, item) -> item.readOperationsMap()
                        .forEach((method, operation) -> describe(path, method, operation, schemas)));
        Content problem = content(MediaType.APPLICATION_PROBLEM_JSON_VALUE, schemas.response(Problem.class));
        Components components = new Components()
                .addSecuritySchemes(
                        TOKEN,
                        new SecurityScheme()
                                .type(SecurityScheme.Type.HTTP)
                                .scheme("bearer")
                                .description("`ducc token` prints one"))
                .addParameters(
                        Headers.ACT_AS,
                        new HeaderParameter()
                                .name(Headers.ACT_AS)
                                .schema(Schemas.typed("string"))
                                .description("The user for whom an administrator acts"))
                .addResponses(
                        PROBLEM,
                        new ApiResponse()
                                .description(
                                        "A refusal or a failure, whose detail names the cause. After a 503 the same request may succeed")
                                .content(problem))
                .addResponses(
                        TOO_MANY,
                        new ApiResponse()
                                .description("The caller is over the request rate, and nothing was done")
                                .addHeaderObject(
                                        HttpHeaders.RETRY_AFTER, header("The seconds to wait before sending it again"))
                                .content(problem));
        schemas.components().forEach(components::addSchemas);
        api.components(components)
                .tags(null)
                .servers(List.of(new Server().url("/")))
                .security(List.of(new SecurityRequirement().addList(TOKEN)))
                .info(new Info()
                        .title("Pintail")
                        .version(requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unpackaged")));
    }

    private void describe(String path, PathItem.HttpMethod method, Operation operation, Schemas schemas) {
        List<HandlerMethod> variants = mappings.getHandlerMethods().entrySet().stream()
                .filter(mapping -> serves(mapping.getKey(), method, path))
                .map(Map.Entry::getValue)
                .toList();
        List<Parameter> parameters = new ArrayList<>(requireNonNullElse(operation.getParameters(), List.of()));
        // The security scheme describes it.
        parameters.removeIf(parameter -> parameter.getName().equals(HttpHeaders.AUTHORIZATION));
        parameters.forEach(parameter -> complete(parameter, variants));
        boolean paged = parameters.stream()
                .anyMatch(parameter -> Set.of("after", "before").contains(parameter.getName()));
        boolean standsIn =
                parameters.stream().anyMatch(parameter -> parameter.getName().equals(OVERRIDE));
        parameters.add(new Parameter().$ref(Headers.ACT_AS));

        boolean myriads = !path.startsWith(PREFIX + "/");
        String below = myriads ? path : path.substring(PREFIX.length());
        // Without its row a route is still listed, and has no summary.
        Route route = Routes.find((standsIn ? "PATCH" : method) + " " + below)
                .orElse(Route.route("", operation.getOperationId(), ""));
        ApiResponses responses = new ApiResponses();
        for (Route.Answer answer : route.answers().isEmpty() ? List.of(answerOf(variants.get(0))) : route.answers()) {
            responses.addApiResponse(
                    Integer.toString(answer.status().value()), response(answer, paged, variants.get(0), schemas));
        }
        operation
                .operationId(route.id() + (standsIn ? "ByPost" : ""))
                .summary(route.summary())
                .description(standsIn ? "For clients that cannot send PATCH." : null)
                .tags(List.of(myriads ? "flex" : below.split("[/.]", 3)[1]))
                .security(route.wantsToken() ? null : List.of())
                .parameters(parameters)
                .requestBody(
                        route.body() == null
                                ? null
                                : new RequestBody()
                                        .content(content(
                                                MediaType.APPLICATION_JSON_VALUE,
                                                route.body().apply(schemas))))
                .responses(responses
                        .addApiResponse("429", new ApiResponse().$ref(TOO_MANY))
                        .addApiResponse("default", new ApiResponse().$ref(PROBLEM)));
    }

    private static boolean serves(RequestMappingInfo mapping, PathItem.HttpMethod method, String path) {
        return mapping.getPatternValues().contains(path)
                && mapping.getMethodsCondition().getMethods().stream()
                        .anyMatch(served -> served.name().equals(method.name()));
    }

    /** A query parameter that selects one of several variants, as {@code wait} does, may be left out. */
    private static void complete(Parameter parameter, List<HandlerMethod> variants) {
        // A parameter that is null in Java is one that is left out.
        Optional.ofNullable(parameter.getSchema().getTypes()).ifPresent(types -> types.remove("null"));
        if (parameter.getName().equals(OVERRIDE)) {
            parameter.setRequired(true);
        } else if (variants.size() > 1 && parameter.getIn().equals("query")) {
            parameter.setRequired(false);
        }
    }

    private static Route.Answer answerOf(HandlerMethod handler) {
        ResponseStatus declared = handler.getMethodAnnotation(ResponseStatus.class);
        return new Route.Answer(
                declared == null ? HttpStatus.OK : declared.code(),
                MediaType.APPLICATION_JSON_VALUE,
                handler.isVoid()
                        ? null
                        : schemas -> schemas.response(handler.getMethod().getAnnotatedReturnType()));
    }

    private static ApiResponse response(Route.Answer answer, boolean paged, HandlerMethod handler, Schemas schemas) {
        ApiResponse response = new ApiResponse().description(answer.status().getReasonPhrase());
        if (answer.schema() != null) {
            response.content(content(answer.mediaType(), answer.schema().apply(schemas)));
        }
        if (paged) {
            response.addHeaderObject(
                    HttpHeaders.LINK, header("The next page, as <URL>; rel=\"next\", if there is one"));
        }
        if (answer.status() == HttpStatus.CREATED && handler.getMethod().getReturnType() == ResponseEntity.class) {
            response.addHeaderObject(HttpHeaders.LOCATION, header("The path of what was made"));
        }
        return response;
    }

    private static Header header(String description) {
        return new Header().description(description).schema(Schemas.typed("string"));
    }

    private static Content content(String mediaType, Schema<?> schema) {
        return new Content().addMediaType(mediaType, new io.swagger.v3.oas.models.media.MediaType().schema(schema));
    }
}
