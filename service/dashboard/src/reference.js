// The API reference: Swagger UI, on this server's own OpenAPI file.
import SwaggerUi from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";

// Without `validatorUrl: null` it would send the file's address to a validator elsewhere.
SwaggerUi({ url: "../openapi.json", dom_id: "#reference", deepLinking: true, filter: true, validatorUrl: null });
