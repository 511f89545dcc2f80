/* Implements `muster health`, a probe for places that have no HTTP client, such as the container image. */
#include "service/cli/command.h"
#include "service/platform/address.h"
#include "service/protocol/fields.h"

#include <curl/curl.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 3 };

typedef struct {
    char *host;
    int32_t port;
    bool ready;
} HealthFlags;

static const MusterField fields[] = {
    {FIELD(HealthFlags, host, "host", MUSTER_FIELD_TEXT), .max = 255, .default_text = "127.0.0.1", .unit = "ADDRESS",
     .help = "Where the server listens."},
    {FIELD_INT(HealthFlags, port, "port", 8080, 1, 65535), .help = "The server's."},
    {FIELD(HealthFlags, ready, "ready", MUSTER_FIELD_BOOL), .help = "Asks /readyz, and not /healthz."},
};
static const MusterSchema schema = {SCHEMA_OF("HealthFlags", HealthFlags, fields)};

/* A server that listens everywhere is asked on loopback. */
static const char *reachable_host(const char *host) {
    if (!host || strcmp(host, "0.0.0.0") == 0) return "127.0.0.1";
    return strcmp(host, "::") == 0 ? "::1" : host;
}

static size_t discard(char *bytes, size_t size, size_t count, void *context) {
    (void)bytes, (void)context;
    return size * count;
}

static CliExit probe(const void *value, CliOperands operands) {
    (void)operands;
    const HealthFlags *flags = value;
    char url[300], failure[CURL_ERROR_SIZE] = "out of memory";
    http_url_write(url, sizeof url, reachable_host(flags->host), flags->port, flags->ready ? "/readyz" : "/healthz");
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L); /* The timeout then holds for a DNS lookup too. */
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, failure);
    bool is_well = curl_easy_perform(curl) == CURLE_OK;
    curl_easy_cleanup(curl);
    if (!is_well) fprintf(stderr, "muster: %s: %s\n", url, failure);
    return is_well ? CLI_DONE : CLI_FAILED;
}

const CliCommand cli_health_command = {
    .name = "health",
    .operands = "",
    .summary = "Asks whether a server is alive",
    .details = "The exit status is 0 when it is, and 1 when it is not.",
    .flags = &schema,
    .reads_environment = true,
    .run = probe,
};
