/* Which release this is. */
#pragma once

/* Such as "1.2.3". */
const char *api_version(void);
