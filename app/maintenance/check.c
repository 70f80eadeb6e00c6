#include "app/maintenance/check.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "app/kept_files.h"
#include "app/plans/approvals.h"
#include "db/approvals.h"
#include "db/backup.h"
#include "db/history.h"
#include "db/plans.h"

static bool has_sound_shares(const struct offer *quote, struct error *err)
{
    for (size_t i = 0; i < offer_record.column_count; i++) {
        const struct column *column = &offer_record.columns[i];
        double share = column->type == COLUMN_SHARE ? record_get(column, quote).number : 0;
        if (share < 0 || share > 1)
            return error_set(err, "%s is not from 0 to 1", column->name);
    }
    return true;
}

static bool check_quotes(const struct app *app, struct checkup *out, struct error *err)
{
    struct catalog quotes = {0};
    struct error fault;
    bool ok = store_load_offers(app->store, OFFERS_QUOTED, &quotes, err);
    out->quotes = quotes.offers.count;
    ok = ok && store_load_offers(app->store, OFFERS_RETIRED, &quotes, err);
    for (size_t i = 0; ok && i < quotes.offers.count; i++) {
        const struct offer *quote = &quotes.offers.items[i];
        if (!has_sound_shares(quote, &fault) || !offer_check(quote, &fault))
            lines_add(&out->faults, "quote %d: %s", quote->id, fault.cause);
    }
    catalog_free(&quotes);
    return ok;
}

static bool check_history(const struct app *app, struct checkup *out, struct error *err)
{
    struct import_log log = {0};
    bool ok = history_read(app->store, &log, err);
    out->imports = log.count;
    import_log_free(&log);
    return ok;
}

static void warn_of_changed_files(const struct app *app, const struct scenario *scenario,
                                  struct checkup *out)
{
    struct lines changes = {0};
    kept_files_warn(app, scenario, false, &changes);
    for (size_t i = 0; i < changes.count; i++)
        lines_add(&out->warnings, "saved plan '%s': %s", scenario->file, changes.items[i]);
    lines_free(&changes);
}

/* A plan that reads may still name a file or a chip that has gone, which is no damage. */
static bool check_plans(const struct app *app, struct scenario *scenario, struct checkup *out,
                        struct error *err)
{
    struct stored_plans plans = {0};
    struct error fault;
    bool ok = store_read_plans(app->store, NULL, &plans, err);
    for (size_t i = 0; i < plans.count; i++) {
        const struct stored_plan *plan = &plans.items[i];
        if (!kept_files_open(app, plan, scenario, &fault))
            lines_add(&out->faults, "saved plan '%s': %s", plan->name, fault.cause);
        else if (!app_check(app, scenario, &fault))
            lines_add(&out->warnings, "saved plan '%s' cannot be ranked: %s", plan->name,
                      error_describe(&fault).text);
        else
            warn_of_changed_files(app, scenario, out);
    }
    out->plans = plans.count;
    stored_plans_free(&plans);
    return ok;
}

static bool check_approvals(const struct app *app, struct scenario *scenario, struct checkup *out,
                            struct error *err)
{
    struct stored_approvals rows = {0};
    struct error fault;
    bool ok = store_read_approvals(app->store, NULL, &rows, err);
    for (size_t i = 0; i < rows.count; i++) {
        struct approval approval;
        if (!approvals_load(app, rows.items[i].name, &approval, &fault) ||
            !frozen_scenario(&approval.plan, scenario, &fault))
            lines_add(&out->faults, "approved plan '%s': %s", rows.items[i].name, fault.cause);
        approval_free(&approval);
    }
    out->approvals = rows.count;
    stored_approvals_free(&rows);
    return ok;
}

static void check_privacy(const char *path, struct checkup *out)
{
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)))
        lines_add(&out->warnings, "%s is open to other users; `chmod 600` makes it private", path);
}

bool app_check_store(struct app *app, struct checkup *out, struct error *err)
{
    app->store = store_inspect(app->store_path, &out->faults, err);
    if (!app->store)
        return false;
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    check_privacy(app->store_path, out);
    bool ok = check_quotes(app, out, err) && check_history(app, out, err) &&
              check_approvals(app, scenario, out, err) && app_load(app, err) &&
              check_plans(app, scenario, out, err);
    free(scenario);
    return ok && (!out->faults.count ||
                  error_at(err, app->store_path, 0,
                           "the store is damaged; remove what is listed, or " STORE_REMEDY));
}

void checkup_free(struct checkup *checkup)
{
    lines_free(&checkup->faults);
    lines_free(&checkup->warnings);
}
