// Starts Swagger UI, in the reader's colour scheme.
const docs = document.getElementById("api-docs");
const dark = matchMedia("(prefers-color-scheme: dark)");
const follow = () => document.documentElement.classList.toggle("dark-mode", dark.matches);
dark.addEventListener("change", follow);
follow();

SwaggerUIBundle({
  domNode: docs,
  url: docs.dataset.schema,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false, // Its colours are too faint.
  validatorUrl: null, // It would ask an outside service.
  requestInterceptor(request) {
    if (!request.headers.Authorization) request.headers["X-CSRFToken"] = docs.dataset.csrf;
    return request;
  },
});
