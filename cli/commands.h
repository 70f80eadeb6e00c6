/* The commands, and what they share. Data goes to stdout and messages to stderr. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "app/plans/plans.h"
#include "app/prices/import.h"
#include "cli/arguments.h"
#include "report/catalog/catalog_tables.h"

/* All that the program does, as for main. */
enum exit_code run_command_line(int argc, char **argv);

enum exit_code run_planner(struct app *app, const struct arguments *arguments);
enum exit_code run_rank(struct app *app, const struct arguments *arguments);
enum exit_code run_explain(struct app *app, const struct arguments *arguments);
enum exit_code run_export(struct app *app, const struct arguments *arguments);
enum exit_code run_compare(struct app *app, const struct arguments *arguments);
enum exit_code run_breakeven(struct app *app, const struct arguments *arguments);
enum exit_code run_sensitivity(struct app *app, const struct arguments *arguments);
enum exit_code run_sweep(struct app *app, const struct arguments *arguments);
enum exit_code run_frontier(struct app *app, const struct arguments *arguments);
enum exit_code run_assumptions(struct app *app, const struct arguments *arguments);
enum exit_code run_plans(struct app *app, const struct arguments *arguments);
enum exit_code run_approve(struct app *app, const struct arguments *arguments);
enum exit_code run_actuals(struct app *app, const struct arguments *arguments);
enum exit_code run_diff(struct app *app, const struct arguments *arguments);
enum exit_code run_import(struct app *app, const struct arguments *arguments);
enum exit_code run_imports(struct app *app, const struct arguments *arguments);
enum exit_code run_undo(struct app *app, const struct arguments *arguments);
enum exit_code run_update(struct app *app, const struct arguments *arguments);
enum exit_code run_template(struct app *app, const struct arguments *arguments);
enum exit_code run_quotes(struct app *app, const struct arguments *arguments);
enum exit_code run_prices(struct app *app, const struct arguments *arguments);
enum exit_code run_chips(struct app *app, const struct arguments *arguments);
enum exit_code run_models(struct app *app, const struct arguments *arguments);
enum exit_code run_model(struct app *app, const struct arguments *arguments);
enum exit_code run_predict(struct app *app, const struct arguments *arguments);
enum exit_code run_calibrate(struct app *app, const struct arguments *arguments);
enum exit_code run_backup(struct app *app, const struct arguments *arguments);
enum exit_code run_check(struct app *app, const struct arguments *arguments);
enum exit_code run_examples(struct app *app, const struct arguments *arguments);
enum exit_code run_help(struct app *app, const struct arguments *arguments);

/* The words start with __complete. */
enum exit_code run_completion(int count, char *const *words);

extern const char *const plan_action_names[];
extern const char *const quote_action_names[];

struct help_topic {
    const char *name;
    const char *summary;
    void (*write)(FILE *stream);
};
/* Ends with a NULL name. */
extern const struct help_topic help_topics[];

struct label flag_usage(enum flag flag);
struct label command_usage(const struct command *command);
/* Adds a line for each. */
void command_examples(const struct command *command, struct lines *out);
void print_command_help(const struct command *command);
void manual_write(FILE *stream);

/* Loads a file, a saved plan or an example (the first, if `name` is NULL), applies --set and ranks
 * it. NULL after an error. */
struct result *rank_named(const struct app *app, const struct arguments *arguments,
                          const char *name, struct plan_location *location, struct error *err);
/* These two are NULL, after printing why, if the input is bad. */
struct result *rank_scenario(const struct app *app, const struct arguments *arguments);
const struct option *pick_option(const struct result *result, const struct arguments *arguments,
                                 enum flag flag, size_t usual);
typedef enum exit_code option_action(const struct app *app, const struct result *result,
                                     const struct option *option,
                                     const struct arguments *arguments);
/* Ranks the scenario, and acts on the option that --option names. */
enum exit_code with_option(const struct app *app, const struct arguments *arguments,
                           option_action *action);
/* Warns of stale prices and expired quotes. */
void print_price_risks(const struct app *app, const struct option *option);
/* Says that flags cannot change an approved plan. Returns EXIT_USAGE. */
enum exit_code print_frozen(const char *name);
/* Returns EXIT_INFEASIBLE. */
enum exit_code print_infeasible(const struct ranking *ranking);

struct price_filter price_filter_of(const struct arguments *arguments);
/* The options borrow from `arguments`. */
bool read_import_options(const struct app *app, const struct arguments *arguments,
                         struct import_options *out, struct error *err);
/* How each row was understood. */
void print_preview(const struct app *app, const struct batch *batch, enum output_format format);
/* Prints the batch's notes and bad rows. */
void print_bad_rows(const struct batch *batch, bool skips);

struct progress_bar {
    struct progress progress;
    int64_t next_ms;
    bool is_drawn;
};
/* NULL unless standard error is a terminal. */
struct progress *progress_bar_start(struct progress_bar *bar);
void progress_bar_clear(struct progress_bar *bar);

/* The terminal's width, or 80 when there is none. */
int print_width(void);
/* Prints the lines, made safe for a terminal, and frees them. */
void print_lines(struct lines *lines, FILE *stream);
/* Prints the table and frees it. */
void print_table(struct table *table, enum output_format format);
/* The same, but people get it on its side. */
void print_table_sideways(struct table *table, enum output_format format);
void print_notes(const struct lines *notes);
void print_message(const char *text);
/* Returns EXIT_FAILED. */
enum exit_code print_error(const struct error *err);

#endif
