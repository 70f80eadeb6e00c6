/* The function behind each command, and the steps that several of them share. */
#ifndef CLI_COMMANDS_HANDLERS_H
#define CLI_COMMANDS_HANDLERS_H

#include "app/plans/plans.h"
#include "app/prices/import.h"
#include "cli/io/print.h"
#include "cli/io/progress.h"
#include "report/catalog/catalog_tables.h"

enum exit_code run_planner(struct app *app, const struct arguments *arguments);
enum exit_code run_rank(struct app *app, const struct arguments *arguments);
enum exit_code run_explain(struct app *app, const struct arguments *arguments);
enum exit_code run_export(struct app *app, const struct arguments *arguments);
enum exit_code run_request(struct app *app, const struct arguments *arguments);
enum exit_code run_compare(struct app *app, const struct arguments *arguments);
enum exit_code run_breakeven(struct app *app, const struct arguments *arguments);
enum exit_code run_cases(struct app *app, const struct arguments *arguments);
enum exit_code run_unit_costs(struct app *app, const struct arguments *arguments);
enum exit_code run_savings(struct app *app, const struct arguments *arguments);
enum exit_code run_wait(struct app *app, const struct arguments *arguments);
enum exit_code run_nvl72(struct app *app, const struct arguments *arguments);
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

/* The words that `plans` and `quotes` take first. Each list ends with NULL. */
extern const char *const plan_action_names[];
extern const char *const quote_action_names[];

/* How many reasons for leaving offers out are printed without --why. */
enum { FEW_REASONS = 12 };

/* The first operand, or NULL. */
const char *scenario_named(const struct arguments *arguments);
/* Loads a file, a saved plan or an example (the first, if `name` is NULL), applies --set and ranks
 * it. NULL after an error. */
struct result *rank_named(const struct app *app, const struct arguments *arguments,
                          const char *name, struct plan_location *location, struct error *err);
/* The same for the scenario that the arguments name. It lets an ambiguous share through, as the
 * screen can ask about it. */
struct result *rank_for_screen(const struct app *app, const struct arguments *arguments,
                               struct plan_location *location, struct error *err);
/* The first ranks the command's scenario. The second picks the option whose rank `flag` gives, or
 * else rank `usual`. Each prints why and returns NULL if the input is bad. */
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
/* Says why no offer can carry the plan. Returns EXIT_INFEASIBLE. */
enum exit_code print_infeasible(const struct ranking *ranking);

struct price_filter price_filter_of(const struct arguments *arguments);
/* The options borrow from `arguments`. */
bool read_import_options(const struct app *app, const struct arguments *arguments,
                         struct import_options *out, struct error *err);
/* Prints how each row of an import was understood. */
void print_preview(const struct app *app, const struct batch *batch, enum output_format format);
/* Prints the batch's notes and bad rows. */
void print_bad_rows(const struct batch *batch, bool skips);

#endif
