#include "pricing/import.h"

#include <stdlib.h>
#include <string.h>

#include "pricing/batch/exchange.h"
#include "pricing/feeds/gcp.h"

static bool check_pairs(struct texts pairs, const char *flag, const char *example,
                        struct error *err)
{
    for (size_t i = 0; i < pairs.count; i++)
        if (!strchr(pairs.items[i], '=') || pairs.items[i][0] == '=')
            return error_set(err, "%s '%.60s': write it like %s %s", flag, pairs.items[i], flag,
                             example);
    return true;
}

static bool check_unit(const char *text, const char *flag, const char *example, struct error *err)
{
    struct phrase words = phrase_of(text ? text : "");
    unit_take_tokens(&words, false);
    struct unit unit = unit_take(&words);
    return (!words.count && !unit.is_confused) ||
           error_set(err, "%s '%.60s' is not understood; write it like %s", flag, text, example);
}

bool batch_open(struct batch *batch, const struct import_options *options,
                const struct catalog *known, struct error *err)
{
    *batch = (struct batch){.options = options, .known = known};
    for (size_t i = 0; i < known->chips.count; i++)
        catalog_add(&batch->names, PART_CHIPS, &known->chips.items[i]);
    for (size_t i = 0; i < known->instances.count; i++)
        catalog_add(&batch->names, PART_INSTANCES, &known->instances.items[i]);
    return check_pairs(options->maps, "--map", "'Cost=price per node-month'", err) &&
           check_pairs(options->fills, "--set", "chips_per_instance=8", err) &&
           check_unit(options->unit, "--unit",
                      "gpu-hour, node-month, rack-year, contract or 1M-tokens", err) &&
           check_unit(options->currency, "--currency", "EUR", err) &&
           exchange_check_rates(options->rates, err);
}

void batch_free(struct batch *batch)
{
    catalog_free(&batch->names);
    free(batch->files.items);
    free(batch->offers.items);
    free(batch->rows.items);
    free(batch->pages.items);
    lines_free(&batch->notes);
    lines_free(&batch->bad_rows);
    lines_free(&batch->columns);
    lines_free(&batch->unknown_instances);
    lines_free(&batch->unpriced_instances);
    arena_free(&batch->arena);
    index_free(&batch->products);
    index_free(&batch->seen);
    key_free(&batch->key);
    gcp_parts_free(batch->gcp);
    *batch = (struct batch){0};
}
