#include "app/import.h"

#include "pricing/plain.h"

struct storing_sink {
    struct offer_sink sink;
    struct store *store;
    struct import_count *count;
};

static bool store_offer(struct offer_sink *sink, const struct offer *offer, uint64_t identity,
                        struct error *err)
{
    struct storing_sink *storing = (struct storing_sink *)sink;
    bool added;
    if (!store_add(storing->store, PART_OFFERS, offer, identity, &added, err))
        return false;
    ++*(added ? &storing->count->added : &storing->count->repeated);
    return true;
}

bool app_import(struct app *app, const struct import_request *request, struct import_count *counts,
                struct lines *notes, struct error *err)
{
    struct import_context context = {&app->catalog, request->provider, request->as_of, app->today,
                                     notes};
    bool ok = store_begin(app->store, err);
    size_t added = 0;
    for (size_t i = 0; ok && i < request->path_count; i++) {
        struct storing_sink sink = {{store_offer}, app->store, &counts[i]};
        counts[i] = (struct import_count){0};
        ok = store_start_import(app->store, request->paths[i], app->today, err) &&
             plain_read(request->paths[i], &context, &sink.sink, err);
        added += counts[i].added;
    }
    return store_end(app->store, ok, added > 0, err);
}
