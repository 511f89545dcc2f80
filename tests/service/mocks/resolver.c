/* A library to preload into a server. It looks up no name: the lookup of one that ends in `.stuck.test` says so on
 * standard error and never returns, and only a numeric address succeeds. */
#include <dlfcn.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef int Lookup(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found);

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found) {
    if (name && strstr(name, ".stuck.test")) {
        dprintf(STDERR_FILENO, "looking up %s\n", name);
        for (;;) pause();
    }
    struct addrinfo numeric = hints ? *hints : (struct addrinfo){0};
    numeric.ai_flags |= AI_NUMERICHOST;
    Lookup *real;
    void *symbol = dlsym(RTLD_NEXT, "getaddrinfo");
    memcpy(&real, &symbol, sizeof real);
    return real(name, service, &numeric, found);
}
