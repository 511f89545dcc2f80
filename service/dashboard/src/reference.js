// The API reference: Swagger UI, on this server's own OpenAPI file.
import SwaggerUi from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";
import { tokenKey } from "./storage.js";

const token = sessionStorage.getItem(tokenKey);
const page = SwaggerUi({
  url: "../openapi.json",
  dom_id: "#reference",
  deepLinking: true,
  filter: true,
  validatorUrl: null, // Otherwise it would send the file's address to a validator elsewhere.
  onComplete: () => token && page.preauthorizeApiKey("token", token),
});
