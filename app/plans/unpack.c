/* Taking a packed plan into the store, with its quotes and the catalog rows that they need. */
#include <stdlib.h>
#include <string.h>

#include "app/kept_files.h"
#include "app/plans/packs.h"
#include "app/plans/plans.h"
#include "base/index.h"
#include "db/history.h"
#include "db/plans.h"
#include "scenarios/scenario_file.h"

struct unpacking {
    struct store *store;
    struct pack pack;
    struct catalog own;      /* the store's rows, as they were before */
    struct index own_quotes; /* by content */
    struct scenario scenario;
    int quotes;
    int repeated;
    int others;
};

struct buffer packs_usual_name(const char *path)
{
    const char *base = file_base_name(path);
    struct buffer name = {0};
    buffer_add(&name, base,
               strlen(base) - (text_ends_with(base, PACK_EXTENSION) ? strlen(PACK_EXTENSION) : 0));
    return name;
}

static void note_own_quotes(struct unpacking *unpacking)
{
    for (size_t i = 0; i < unpacking->own.offers.count; i++)
        if (unpacking->own.offers.items[i].origin == ORIGIN_QUOTE)
            index_add_number(&unpacking->own_quotes,
                             offer_content_hash(unpacking->own.offers.items[i]));
}

/* Accepts NULL. */
static bool add_row(struct unpacking *unpacking, enum catalog_part part, const void *record,
                    struct error *err)
{
    bool added;
    if (!record)
        return true;
    unpacking->others++;
    catalog_add(&unpacking->own, part, record);
    return store_add(unpacking->store, part, record, 0, &added, err);
}

static bool need_chip(struct unpacking *unpacking, const char *id, struct error *err)
{
    return catalog_chip(&unpacking->own, id) ||
           add_row(unpacking, PART_CHIPS, catalog_chip(&unpacking->pack.rows, id), err);
}

static bool take_quote(struct unpacking *unpacking, struct offer quote, struct error *err)
{
    bool added;
    bool is_held = index_has_number(&unpacking->own_quotes, offer_content_hash(quote));
    ++*(is_held ? &unpacking->repeated : &unpacking->quotes);
    quote.id = BLANK;
    return need_chip(unpacking, quote.chip, err) &&
           (catalog_instance(&unpacking->own, quote.provider, quote.instance) ||
            add_row(unpacking, PART_INSTANCES,
                    catalog_instance(&unpacking->pack.rows, quote.provider, quote.instance),
                    err)) &&
           (is_held || store_add_offer(unpacking->store, &quote, 0, &added, err));
}

static bool take_rows(struct unpacking *unpacking, struct error *err)
{
    const struct catalog *rows = &unpacking->pack.rows;
    const struct scenario *scenario = &unpacking->scenario;
    bool ok = store_load(unpacking->store, &unpacking->own, err);
    note_own_quotes(unpacking);
    for (int i = 0; ok && i < scenario->workload_count; i++) {
        const struct workload *workload = &scenario->workloads[i];
        ok = need_chip(unpacking, workload->chip, err) &&
             (catalog_model(&unpacking->own, workload->model) ||
              add_row(unpacking, PART_MODELS, catalog_model(rows, workload->model), err));
    }
    for (int i = 0; ok && i < scenario->holdings.count; i++)
        ok = need_chip(unpacking, scenario->holdings.items[i].chip, err);
    for (size_t i = 0; ok && i < rows->offers.count; i++)
        ok = rows->offers.items[i].origin != ORIGIN_QUOTE ||
             take_quote(unpacking, rows->offers.items[i], err);
    return ok;
}

/* An import that would add nothing is not recorded. */
static bool take_all(const struct app *app, struct unpacking *unpacking, const char *name,
                     struct error *err)
{
    struct store *store = app->store;
    char *text = scenario_text(&unpacking->scenario);
    struct stored_plan plan = {name, text, app->own_today, 0,
                               kept_files_of(app, &unpacking->scenario)->text};
    bool ok = store_begin(store, err) && plans_check_free(app, name, err) &&
              history_start(store, "import", unpacking->pack.path, app->own_today, err) &&
              take_rows(unpacking, err) &&
              (unpacking->quotes || unpacking->others ||
               history_undo(store, history_current(store), err)) &&
              store_add_plan(store, &plan, err);
    free(text);
    return store_end(store, ok, true, err);
}

static void describe(const struct unpacking *unpacking, const char *name, struct buffer *said)
{
    buffer_printf(said, "Saved %s, and added %s", name, number_of(unpacking->quotes, "quote").text);
    if (unpacking->others)
        buffer_printf(said, " and %s", number_of(unpacking->others, "hardware or model row").text);
    if (unpacking->repeated)
        buffer_printf(said, " (%d already stored)", unpacking->repeated);
    buffer_printf(said, ". It now ranks with your own prices and quotes too.");
}

bool packs_take(const struct app *app, const char *path, const char *name, struct buffer *said,
                struct error *err)
{
    struct unpacking *unpacking = alloc_zeroed(1, sizeof *unpacking);
    struct buffer usual = packs_usual_name(path);
    struct plan_location location;
    unpacking->store = app->store;
    bool ok = pack_read(path, &unpacking->pack, err) &&
              plan_location_parse_name(name ? name : buffer_text(&usual), &location, err) &&
              plans_check_free(app, location.name, err) &&
              kept_files_thaw(app, &unpacking->pack.plan, &unpacking->scenario, err) &&
              take_all(app, unpacking, location.name, err);
    if (ok)
        describe(unpacking, location.name, said);
    catalog_free(&unpacking->own);
    index_free(&unpacking->own_quotes);
    pack_free(&unpacking->pack);
    free(unpacking);
    buffer_free(&usual);
    return ok;
}
