/* Taking a packed plan and its quotes into the store. */
#include <stdlib.h>
#include <string.h>

#include "app/packs.h"
#include "app/plans.h"
#include "base/index.h"
#include "db/history.h"
#include "scenarios/scenario_file.h"

struct taking {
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

static void note_own_quotes(struct taking *taking)
{
    for (size_t i = 0; i < taking->own.offers.count; i++)
        if (taking->own.offers.items[i].origin == ORIGIN_QUOTE)
            index_add_number(&taking->own_quotes, offer_content_hash(taking->own.offers.items[i]));
}

/* Accepts NULL. */
static bool add_row(struct taking *taking, enum catalog_part part, const void *record,
                    struct error *err)
{
    bool added;
    if (!record)
        return true;
    taking->others++;
    catalog_add(&taking->own, part, record);
    return store_add(taking->store, part, record, 0, &added, err);
}

static bool need_chip(struct taking *taking, const char *id, struct error *err)
{
    return catalog_chip(&taking->own, id) ||
           add_row(taking, PART_CHIPS, catalog_chip(&taking->pack.rows, id), err);
}

static bool take_quote(struct taking *taking, struct offer quote, struct error *err)
{
    bool added;
    bool is_held = index_has_number(&taking->own_quotes, offer_content_hash(quote));
    ++*(is_held ? &taking->repeated : &taking->quotes);
    quote.id = BLANK;
    return need_chip(taking, quote.chip, err) &&
           (catalog_instance(&taking->own, quote.provider, quote.instance) ||
            add_row(taking, PART_INSTANCES,
                    catalog_instance(&taking->pack.rows, quote.provider, quote.instance), err)) &&
           (is_held || store_add_offer(taking->store, &quote, 0, &added, err));
}

static bool take_rows(struct taking *taking, struct error *err)
{
    const struct catalog *rows = &taking->pack.rows;
    const struct scenario *scenario = &taking->scenario;
    bool ok = store_load(taking->store, &taking->own, err);
    note_own_quotes(taking);
    for (int i = 0; ok && i < scenario->workload_count; i++) {
        const struct workload *workload = &scenario->workloads[i];
        ok = need_chip(taking, workload->chip, err) &&
             (catalog_model(&taking->own, workload->model) ||
              add_row(taking, PART_MODELS, catalog_model(rows, workload->model), err));
    }
    for (int i = 0; ok && i < scenario->holdings.count; i++)
        ok = need_chip(taking, scenario->holdings.items[i].chip, err);
    for (size_t i = 0; ok && i < rows->offers.count; i++)
        ok = rows->offers.items[i].origin != ORIGIN_QUOTE ||
             take_quote(taking, rows->offers.items[i], err);
    return ok;
}

/* An import that would add nothing is not recorded. */
static bool take_all(const struct app *app, struct taking *taking, const char *name,
                     struct error *err)
{
    struct store *store = app->store;
    char *text = scenario_text(&taking->scenario);
    struct stored_plan plan = {name, text, app->own_today, 0};
    bool ok =
        store_begin(store, err) && plans_check_free(app, name, err) &&
        history_start(store, "import", taking->pack.path, app->own_today, err) &&
        take_rows(taking, err) &&
        (taking->quotes || taking->others || history_undo(store, history_current(store), err)) &&
        store_add_plan(store, &plan, err);
    free(text);
    return store_end(store, ok, true, err);
}

static void describe(const struct taking *taking, const char *name, struct buffer *said)
{
    buffer_printf(said, "Saved %s, and added %s", name, number_of(taking->quotes, "quote").text);
    if (taking->others)
        buffer_printf(said, " and %s", number_of(taking->others, "hardware or model row").text);
    if (taking->repeated)
        buffer_printf(said, " (%d already stored)", taking->repeated);
    buffer_printf(said, ". It now ranks with your own prices and quotes too.");
}

bool packs_take(const struct app *app, const char *path, const char *name, struct buffer *said,
                struct error *err)
{
    struct taking *taking = alloc_zeroed(1, sizeof *taking);
    struct buffer usual = packs_usual_name(path);
    struct home home;
    taking->store = app->store;
    bool ok = pack_read(path, &taking->pack, err) &&
              home_parse_name(name ? name : buffer_text(&usual), &home, err) &&
              plans_check_free(app, home.name, err) &&
              portable_scenario(&taking->pack.plan, &taking->scenario, err) &&
              portable_settle(&taking->pack.plan, app->store_path, &taking->scenario, err) &&
              take_all(app, taking, home.name, err);
    if (ok)
        describe(taking, home.name, said);
    catalog_free(&taking->own);
    index_free(&taking->own_quotes);
    pack_free(&taking->pack);
    free(taking);
    buffer_free(&usual);
    return ok;
}
