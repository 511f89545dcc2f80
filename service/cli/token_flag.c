/* Reads a token, trims it, and checks that it is one line. */
#include "service/cli/token_flag.h"

#include "service/platform/files.h"

#include <ctype.h>
#include <string.h>

/* Leaves out what an editor adds: a BOM, spaces and line ends. */
static bool take_token(const char *text, size_t size, char token[LONGEST_TOKEN_BYTES + 1], MusterError *error) {
    size_t start = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (start < size && isspace((unsigned char)text[start])) start++;
    while (size > start && isspace((unsigned char)text[size - 1])) size--;
    for (size_t i = start; i < size; i++) {
        if (iscntrl((unsigned char)text[i]))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "a token must be one line of UTF-8");
    }
    if (start == size)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "the token is empty; give a long random one");
    snprintf(token, LONGEST_TOKEN_BYTES + 1, "%.*s", (int)(size - start), text + start);
    return true;
}

bool token_flag_read(const TokenFlag *flag, char token[LONGEST_TOKEN_BYTES + 1], MusterError *error) {
    token[0] = '\0';
    if (!flag->file) return !flag->text || take_token(flag->text, strlen(flag->text), token, error);
    ApiBuffer text = {0};
    bool ok =
        file_read(flag->file, LONGEST_TOKEN_BYTES, &text, error) && take_token(text.bytes, text.size, token, error);
    api_buffer_free(&text);
    return ok;
}
