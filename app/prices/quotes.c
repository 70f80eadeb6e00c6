#include "app/prices/quotes.h"

#include <stdlib.h>
#include <string.h>

#include "app/pack_file.h"
#include "db/history.h"
#include "pricing/quotes/quotes.h"

static int by_id(const void *a, const void *b)
{
    return order_of(((const struct offer *)a)->id, ((const struct offer *)b)->id);
}

bool app_load_quotes(const struct app *app, struct catalog *out, struct error *err)
{
    for (size_t i = 0; app->pack && i < app->pack->rows.offers.count; i++)
        if (app->pack->rows.offers.items[i].origin == ORIGIN_QUOTE)
            catalog_add(out, PART_OFFERS, &app->pack->rows.offers.items[i]);
    bool ok = app->pack || store_load_offers(app->store, OFFERS_QUOTED, out, err);
    if (out->offers.count)
        qsort(out->offers.items, out->offers.count, sizeof *out->offers.items, by_id);
    return ok;
}

bool app_load_history(const struct app *app, struct catalog *out, size_t *retired,
                      struct error *err)
{
    bool ok = store_load_offers(app->store, OFFERS_RETIRED, out, err);
    *retired = out->offers.count;
    return ok && store_load_offers(app->store, OFFERS_NOT_RETIRED, out, err);
}

bool app_find_quote(const struct catalog *quotes, const char *wanted, const struct offer **out,
                    struct error *err)
{
    const char *digits = wanted + (wanted[0] == '#');
    long id = digits[strspn(digits, "0123456789")] ? 0 : strtol(digits, NULL, 10);
    *out = NULL;
    for (const struct offer *q = quotes->offers.items;
         q && q < quotes->offers.items + quotes->offers.count; q++) {
        if (id ? q->id != id : !q->name[0] || !text_same_name(q->name, wanted))
            continue;
        if (*out)
            return error_set(err, "quotes %d and %d are both named '%.60s'; give the number",
                             (*out)->id, q->id, wanted);
        *out = q;
    }
    return *out || error_set(err, "there is no quote '%.60s'; `gpuplan quotes` lists them", wanted);
}

bool app_read_quote(const struct app *app, const struct import_options *options, struct texts pairs,
                    const struct offer *base, struct batch *batch, struct error *err)
{
    if (!batch_open(batch, options, &app->catalog, err) ||
        !batch_read_pairs(batch, pairs, base, err) || !batch_finish(batch, err))
        return false;
    if (batch->bad_rows.count)
        return error_set(err, "%s", batch->bad_rows.items[0]);
    return batch->offers.count == 1 ||
           error_set(err,
                     "give a quote a provider, a chip, a term and one price, as in provider=acme "
                     "chip=h100 term=\"1 year\" price=\"2.10 per GPU-hour\"");
}

bool app_replace_quote(struct app *app, const struct offer *old, struct offer *changed,
                       struct error *err)
{
    bool added;
    changed->id = old->id;
    bool ok = store_begin(app->store, err) &&
              history_start(app->store, "change", label_printf("quote %d", old->id).text,
                            app->today, err) &&
              history_retire_quote(app->store, old->id, false, err) &&
              store_add_offer(app->store, changed, 0, &added, err);
    return store_end(app->store, ok, true, err);
}

bool app_remove_quotes(struct app *app, const struct offer *const *quotes, size_t count,
                       struct error *err)
{
    struct buffer subject = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&subject, "%s%d", i ? ", " : "quote ", quotes[i]->id);
    bool ok = store_begin(app->store, err) &&
              history_start(app->store, "remove", buffer_text(&subject), app->today, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = history_retire_quote(app->store, quotes[i]->id, true, err);
    buffer_free(&subject);
    return store_end(app->store, ok, true, err);
}
