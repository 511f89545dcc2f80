/* Prints a command's `--help` from its table of flags. */
#include <stdlib.h>
#include <string.h>

#include "api/support/buffer.h"
#include "service/cli/flags.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 100 };

/* Prints text wrapped to the line width, continuing a line that has already reached `indent`. */
static void print_wrapped(FILE *out, const char *text, int indent) {
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH) column = fprintf(out, "\n%*s", indent, "") - 1;
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') column = fprintf(out, "\n%*s", indent, "") - 1;
        text += *text != '\0';
    }
    fputc('\n', out);
}

static const char *placeholder(const MusterField *field) {
    if (field->kind == MUSTER_FIELD_BOOL) return "";
    if (field->unit) return field->unit;
    return field->kind <= MUSTER_FIELD_NUMBER ? "N" : field->kind == MUSTER_FIELD_ENUM ? "NAME" : "TEXT";
}

/* A default of 0 stands for "choose for me", which the flag's own help explains. */
static void describe(ApiBuffer *help, const MusterField *field) {
    api_buffer_append_text(help, field->help);
    if (field->kind == MUSTER_FIELD_ENUM) {
        for (int32_t i = 0; i < field->names->count; i++)
            api_buffer_printf(help, "%s%s", i ? ", " : " One of ", field->names->names[i]);
        api_buffer_append_text(help, ".");
    }
    if (field->flags & MUSTER_FIELD_OPTIONAL || field->kind == MUSTER_FIELD_BOOL) return;
    if (field->kind == MUSTER_FIELD_ENUM)
        api_buffer_printf(help, " Default: %s.", field->names->names[(int)field->default_value]);
    else if (field->default_text)
        api_buffer_printf(help, " Default: %s.", field->default_text);
    else if (field->default_value != 0)
        api_buffer_printf(help, " Default: %.15g.", field->default_value);
}

static void print_flag(FILE *out, const MusterField *field) {
    int column = fprintf(out, "  %s %s", cli_flag_name(field).text, placeholder(field));
    if (column >= HELP_COLUMN) column = fprintf(out, "\n") - 1;
    fprintf(out, "%*s", HELP_COLUMN - column, "");
    ApiBuffer help = {0};
    describe(&help, field);
    char *text = api_buffer_take_text(&help);
    print_wrapped(out, text ? text : "", HELP_COLUMN);
    free(text);
}

void cli_print_help(FILE *out, const CliCommand *command) {
    fprintf(out, "Usage: muster %s %s [FLAGS]\n\n%s.\n", command->name, command->operands, command->summary);
    if (command->details) print_wrapped(out, command->details, 0);
    if (command->flags->field_count > 0) fputs("\nFlags:\n", out);
    for (int32_t i = 0; i < command->flags->field_count; i++) print_flag(out, &command->flags->fields[i]);
    if (!command->reads_environment) return;
    const MusterField *example = command->flags->fields;
    fprintf(out, "\nEach flag is also an environment variable: %s is %s. The flag wins.\n", cli_flag_name(example).text,
            cli_variable_name(example).text);
}
