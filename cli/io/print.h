/* What the command line prints. Data goes to standard output, and messages to standard error. */
#ifndef CLI_IO_PRINT_H
#define CLI_IO_PRINT_H

#include "cli/io/arguments.h"
#include "report/format/table.h"

/* The terminal's width, or 80 when there is none. */
int print_width(void);
/* Prints the lines, made safe for a terminal, and frees them. */
void print_lines(struct lines *lines, FILE *stream);
/* Prints the table and frees it. */
void print_table(struct table *table, enum output_format format);
/* The same, but as text it is transposed. */
void print_table_sideways(struct table *table, enum output_format format);
void print_notes(const struct lines *notes);
void print_message(const char *text);
/* Returns EXIT_FAILED. */
enum exit_code print_error(const struct error *err);

#endif
