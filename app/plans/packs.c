#include "app/plans/packs.h"

#include <stdlib.h>
#include <string.h>

#include "app/calibrate.h"
#include "app/kept_files.h"
#include "base/index.h"
#include "base/io/file.h"
#include "db/store.h"
#include "planner/catalog/link.h"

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
    return catalog_link(&app->catalog, app->today, err) && app_load_calibration(app, err);
}

bool packs_enter(struct app *app, const char *path, struct error *err)
{
    struct pack *pack = app->pack = alloc_zeroed(1, sizeof *pack);
    catalog_free(&app->catalog);
    catalog_free(&app->withdrawn);
    app->calibration.count = 0;
    if (pack_read(path, pack, err) && adopt(app, pack, err))
        return true;
    if (!err->file[0])
        error_locate(err, path, 0, NULL);
    return false;
}

bool packs_visit(const struct app *own, const char *path, struct app *out, struct error *err)
{
    *out = (struct app){.store = store_open(own->store_path, err),
                        .own_today = own->own_today,
                        .traces = trace_cache_new(),
                        .shelf = file_shelf_new()};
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
static bool check_it_ranks_the_same(const char *path, const char *text,
                                    const struct ranking *expected, struct error *err)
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

static bool save_text(const char *path, const char *text, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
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

/* It first tries without the quotes that the plan's filters rule out. Such a quote may fill a
 * blank in another offer, so if the ranking then differs, the pack holds every quote. */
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
        ok = check_it_ranks_the_same(pack->path, text, &result->ranking, err);
        bool is_saved = ok && save_text(pack->path, text, err);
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
