/* The commands, and what they share. Data goes to stdout and messages to stderr. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/arguments.h"
#include "report/table.h"

enum exit_code run_planner(struct app *app, const struct arguments *arguments);
enum exit_code run_rank(struct app *app, const struct arguments *arguments);
enum exit_code run_explain(struct app *app, const struct arguments *arguments);
enum exit_code run_export(struct app *app, const struct arguments *arguments);
enum exit_code run_import(struct app *app, const struct arguments *arguments);
enum exit_code run_prices(struct app *app, const struct arguments *arguments);
enum exit_code run_chips(struct app *app, const struct arguments *arguments);
enum exit_code run_models(struct app *app, const struct arguments *arguments);
enum exit_code run_model(struct app *app, const struct arguments *arguments);
enum exit_code run_predict(struct app *app, const struct arguments *arguments);
enum exit_code run_calibrate(struct app *app, const struct arguments *arguments);
enum exit_code run_examples(struct app *app, const struct arguments *arguments);
enum exit_code run_help(struct app *app, const struct arguments *arguments);

void print_command_help(const struct command *command);

/* The terminal's width, or 80 when there is none. */
int print_width(void);
/* Prints the lines, made safe for a terminal, and frees them. */
void print_lines(struct lines *lines, FILE *stream);
/* Prints the table and frees it. */
void print_table(struct table *table, enum output_format format);
void print_notes(const struct lines *notes);
/* Returns EXIT_FAILED. */
enum exit_code print_error(const struct error *err);

#endif
