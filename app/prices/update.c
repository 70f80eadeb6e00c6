#include "app/prices/update.h"

enum { USUAL_TIMEOUT_S = 60, USUAL_RETRIES = 3 };

struct update update_usual(struct date today, struct progress *progress)
{
    return (struct update){.request = {.mirror = app_environment("GPUPLAN_MIRROR"),
                                       .gcp_key = app_environment(GCP_KEY_VARIABLE),
                                       .download = {USUAL_TIMEOUT_S, USUAL_RETRIES, progress}},
                           .options = {.as_of = today, .today = today, .progress = progress}};
}

static bool is_named(const struct price_source *source, const char *name)
{
    static const char *const neoclouds[] = {"coreweave", "lambda", "nebius",
                                            "crusoe",    "runpod", NULL};
    name = text_choice(neoclouds, name) >= 0 ? "neoclouds" : name;
    return text_same_name(name, source->name) || text_same_name(name, source->provider);
}

bool update_wants(const struct update *update, const struct price_source *source)
{
    for (size_t i = 0; i < update->names.count; i++)
        if (is_named(source, update->names.items[i]))
            return true;
    return !update->names.count;
}

bool update_check(const struct update *update, struct error *err)
{
    const char *mirror = update->request.mirror;
    for (size_t i = 0; i < update->names.count; i++) {
        const struct price_source *source = price_sources;
        while (source->name && !is_named(source, update->names.items[i]))
            source++;
        if (!source->name)
            return error_set(err,
                             "'%.40s' has no public feed; name aws, azure, gcp, oci or neoclouds",
                             update->names.items[i]);
    }
    return !mirror || text_starts_with(mirror, "http://") || text_starts_with(mirror, "https://") ||
           error_set(err, "--mirror: '%.80s' does not start with http:// or https://", mirror);
}

static struct update_outcome outcome_of(bool is_failure, const char *verdict, const char *detail)
{
    struct update_outcome outcome = {is_failure, verdict};
    text_copy(outcome.detail.text, sizeof outcome.detail.text, detail);
    return outcome;
}

struct update_outcome app_update_source(struct app *app, const struct update *update,
                                        const struct price_source *source, struct batch *batch)
{
    const char *skipped = source_skipped_because(source, &update->request);
    struct error err;
    int id = 0;
    *batch = (struct batch){0};
    if (skipped)
        return outcome_of(update->names.count > 0, "skipped", skipped);
    bool ok = app_fetch_prices(app, &update->options, source, &update->request, batch, &err);
    size_t rows = batch->offers.count + batch->rows.count;
    ok = ok && app_check_batch(batch, update->skips_bad, &err) &&
         (rows || error_set(&err, "it gave no prices of known accelerators")) &&
         (update->is_dry || app_store_batch(app, batch, "update", source->name, &id, &err));
    if (!ok)
        return outcome_of(true, "failed", error_describe(&err).text);
    if (update->is_dry)
        return outcome_of(false, "read",
                          label_printf("%s, not stored", number_of((double)rows, "row").text).text);
    struct batch_file all = import_totals(batch);
    struct update_outcome outcome =
        outcome_of(false, "updated",
                   label_printf("%s%s", import_counts(all.added, all.repeated, "row").text,
                                id ? label_printf(" (import %d)", id).text : "")
                       .text);
    outcome.added = all.added;
    outcome.import_id = id;
    return outcome;
}
