#include "app/plans/packs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/calibrate.h"
#include "app/plans/plans.h"
#include "base/index.h"
#include "base/io/file.h"
#include "db/history.h"
#include "db/plans.h"
#include "planner/catalog/link.h"
#include "scenarios/scenario_file.h"

/* Gives an app with no catalog the pack's, and the pack itself to own. */
static bool adopt(struct app *app, struct pack *pack, struct error *err)
{
    app->pack = pack;
    app->today = pack->plan.head.today;
    for (enum catalog_part part = 0; part < PART_COUNT; part++) {
        size_t count;
        const char *items = catalog_rows(&pack->rows, part, &count);
        for (size_t i = 0; i < count; i++)
            catalog_add(&app->catalog, part, items + i * catalog_records[part]->size);
    }
    return catalog_link(&app->catalog, err) && app_load_calibration(app, err);
}

bool packs_enter(struct app *app, const char *path, struct error *err)
{
    struct pack *pack = app->pack = alloc_zeroed(1, sizeof *pack);
    catalog_free(&app->catalog);
    app->calibration.count = 0;
    if (pack_read(path, pack, err) && adopt(app, pack, err))
        return true;
    if (!err->file[0])
        error_locate(err, path, 0, NULL);
    return false;
}

bool packs_visit(const struct app *own, const char *path, struct app *out, struct error *err)
{
    *out = (struct app){.store = store_open(own->store_path, err), .own_today = own->own_today};
    text_copy(out->store_path, sizeof out->store_path, own->store_path);
    return out->store && packs_enter(out, path, err);
}

void packs_describe(const struct app *app, struct buffer *out)
{
    buffer_printf(out, "%s brings its own prices and quotes, and is ranked as on %s",
                  file_base_name(app->pack->path), date_label(app->today).text);
}

static void add_quote(struct index *ids, const struct offer *offer)
{
    if (offer->origin == ORIGIN_QUOTE)
        index_add_number(ids, (uint64_t)offer->id);
}

static bool has_quote(const struct index *ids, const struct offer *offer)
{
    return offer->origin == ORIGIN_QUOTE && index_has_number(ids, (uint64_t)offer->id);
}

/* Drops the quotes that the plan's `only` rules out wherever they show. Returns how many. */
static size_t drop_ruled_out(struct catalog *rows, const struct ranking *ranking)
{
    struct index filtered = {0};
    struct index weighed = {0};
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        const struct rejection *rejection = &ranking->rejections.items[i];
        add_quote(rejection->kind == REFUSED_BY_FILTER ? &filtered : &weighed, rejection->offer);
    }
    for (size_t i = 0; i < ranking->options.count; i++)
        for (int p = 0; p < ranking->options.items[i].purchase_count; p++)
            add_quote(&weighed, ranking->options.items[i].purchases[p].offer);
    size_t before = rows->offers.count;
    rows->offers.count = 0;
    for (size_t i = 0; i < before; i++) {
        const struct offer *offer = &rows->offers.items[i];
        if (!has_quote(&filtered, offer) || has_quote(&weighed, offer))
            rows->offers.items[rows->offers.count++] = *offer;
    }
    index_free(&filtered);
    index_free(&weighed);
    return before - rows->offers.count;
}

static bool same_options(const struct ranking *a, const struct ranking *b)
{
    bool is_same = a->options.count == b->options.count;
    for (size_t i = 0; is_same && i < a->options.count; i++) {
        const struct option *x = &a->options.items[i];
        const struct option *y = &b->options.items[i];
        is_same = x->totals.total_cents == y->totals.total_cents &&
                  x->totals.present_value_cents == y->totals.present_value_cents &&
                  option_same_product(x, y);
    }
    return is_same;
}

/* Opens the text as a colleague would. */
static bool try_out(const char *path, const char *text, const struct ranking *expected,
                    struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct app there = {.pack = alloc_zeroed(1, sizeof *there.pack)};
    struct result *result = NULL;
    bool ok = pack_parse(path, text, there.pack, err) && adopt(&there, there.pack, err) &&
              frozen_scenario(&there.pack->plan, scenario, err) &&
              (result = app_rank(&there, scenario, RANK_ORDER_ONLY, err)) &&
              (same_options(expected, &result->ranking) ||
               error_at(err, path, 0, "not written, as the store's prices have just changed"));
    result_free(result);
    app_close(&there);
    free(scenario);
    return ok;
}

/* Quotes are confidential, so the file is readable by its owner alone. */
static bool save_private(const char *path, const char *text, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    if (output.aside.length)
        fchmod(fileno(output.stream), S_IRUSR | S_IWUSR);
    fputs(text, output.stream);
    return output_commit(&output, err);
}

static void describe_written(const struct pack *pack, size_t dropped, struct buffer *said)
{
    struct lines vendors = {0};
    int quotes = 0;
    for (size_t i = 0; i < pack->rows.offers.count; i++) {
        const struct offer *offer = &pack->rows.offers.items[i];
        quotes += offer->origin == ORIGIN_QUOTE;
        if (offer->origin == ORIGIN_QUOTE)
            lines_add_once(&vendors, "%s", offer->provider);
    }
    buffer_printf(said, "Wrote %s. It holds %s", pack->path,
                  quotes ? number_of(quotes, "confidential quote").text : "no quotes");
    for (size_t i = 0; i < vendors.count; i++)
        buffer_printf(said, "%s%s", i ? ", " : ", from ", vendors.items[i]);
    buffer_printf(said, "%s.", quotes ? ": mind who gets it" : "");
    if (dropped)
        buffer_printf(said, " Left out %s that the plan's filters rule out.",
                      number_of((double)dropped, "quote").text);
    lines_free(&vendors);
}

/* A quote that is ruled out may still lend a figure to an offer that is not, and then all go. */
static bool write_pack(const struct app *app, const struct result *result, struct pack *pack,
                       struct buffer *said, struct error *err)
{
    bool ok = false;
    for (int drops = 1; !ok && drops >= 0; drops--) {
        catalog_free(&pack->rows);
        if (!store_load(app->store, &pack->rows, err))
            return false;
        size_t dropped = drops ? drop_ruled_out(&pack->rows, &result->ranking) : 0;
        char *text = pack_text(pack);
        ok = try_out(pack->path, text, &result->ranking, err);
        bool is_saved = ok && save_private(pack->path, text, err);
        free(text);
        if (ok && !is_saved)
            return false;
        if (ok)
            describe_written(pack, dropped, said);
    }
    return ok;
}

bool packs_check_path(const char *path, struct error *err)
{
    return text_ends_with(path, PACK_EXTENSION) ||
           error_at(err, path, 0, "a packed plan's name ends in " PACK_EXTENSION);
}

bool packs_write(const struct app *app, const struct result *result, const char *path,
                 struct buffer *said, struct error *err)
{
    if (!packs_check_path(path, err))
        return false;
    struct pack pack = {.plan = frozen_of(result)};
    bool ok = (text_copy(pack.path, sizeof pack.path, path) ||
               error_set(err, "a path takes at most %d bytes", PATH_BYTES - 1)) &&
              write_pack(app, result, &pack, said, err);
    pack_free(&pack);
    return ok;
}

/* Taking a packed plan and its quotes into the store. */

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
    struct plan_location location;
    taking->store = app->store;
    bool ok = pack_read(path, &taking->pack, err) &&
              plan_location_parse_name(name ? name : buffer_text(&usual), &location, err) &&
              plans_check_free(app, location.name, err) &&
              frozen_scenario(&taking->pack.plan, &taking->scenario, err) &&
              frozen_settle(&taking->pack.plan, app->store_path, &taking->scenario, err) &&
              take_all(app, taking, location.name, err);
    if (ok)
        describe(taking, location.name, said);
    catalog_free(&taking->own);
    index_free(&taking->own_quotes);
    pack_free(&taking->pack);
    free(taking);
    buffer_free(&usual);
    return ok;
}
