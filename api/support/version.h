/* This header tells the program and the OpenAPI document which release of Muster they belong to. */
#pragma once

/* Returns a version such as "1.2.3". */
const char *api_version(void);
