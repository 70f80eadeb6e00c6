/* The last step of an import, for what needs all of its files: joining feeds that come in parts,
 * dating each row, recognising rows that the store has already, and warning of odd prices. */
#include <stdlib.h>

#include "planner/catalog/discounts.h"
#include "planner/catalog/price_check.h"
#include "pricing/feeds/gcp.h"
#include "pricing/import.h"

enum { MAX_WARNINGS_LISTED = 20 };

static uint64_t band_hash(struct spot_band band)
{
    band.as_of = (struct date){0};
    band.source = "";
    return record_hash(catalog_records[PART_BANDS], &band);
}

/* Gives a row its date, and for a list price mixes that into its identity, so that the same
 * price on another day is stored again. Where only the file's time dates it, the hash of the
 * file's rows in `fingerprints` is used instead, so that importing a copy of a file adds
 * nothing. Quotes pass NULL: a quote is the same whenever it is sent. */
static void date_sighting(const struct batch *batch, struct batch_place *at, struct date *as_of,
                          const uint64_t *fingerprints)
{
    const struct batch_file *file = &batch->files.items[at->file];
    bool is_stated = as_of->day || file->own_date.day || batch->options->as_of.day;
    if (!as_of->day)
        *as_of = batch_date(batch, file);
    if (!fingerprints)
        return;
    struct label when = is_stated
                            ? date_label(*as_of)
                            : label_printf("%llx", (unsigned long long)fingerprints[at->file]);
    at->identity = hash_bytes(at->identity, when.text, 10);
}

static void date_and_identify(struct batch *batch)
{
    uint64_t *fingerprints = alloc_zeroed(batch->files.count, sizeof *fingerprints);
    for (size_t i = 0; i < batch->offers.count; i++) {
        struct batch_offer *entry = &batch->offers.items[i];
        fingerprints[entry->at.file] += entry->at.identity = offer_content_hash(entry->offer);
    }
    for (size_t i = 0; i < batch->rows.count; i++) {
        struct batch_row *row = &batch->rows.items[i];
        fingerprints[row->at.file] += row->at.identity =
            row->part == PART_BANDS ? band_hash(*(struct spot_band *)row->record)
                                    : record_hash(catalog_records[row->part], row->record);
    }
    for (size_t i = 0; i < batch->offers.count; i++) {
        struct batch_offer *entry = &batch->offers.items[i];
        date_sighting(batch, &entry->at, &entry->offer.as_of,
                      entry->offer.origin == ORIGIN_QUOTE ? NULL : fingerprints);
    }
    for (size_t i = 0; i < batch->rows.count; i++) {
        struct batch_row *row = &batch->rows.items[i];
        if (row->part == PART_BANDS)
            date_sighting(batch, &row->at, &((struct spot_band *)row->record)->as_of, fingerprints);
    }
    free(fingerprints);
}

static const struct offer *nth_offer(const struct batch *batch, size_t n)
{
    return n < batch->offers.count ? &batch->offers.items[n].offer
                                   : &batch->known->offers.items[n - batch->offers.count];
}

static void key_place(struct key *key, const struct offer *offer)
{
    offer_key_machine(offer, key);
    key_add_text(key, offer->region);
}

/* The batch's own on-demand prices come first. */
static void index_on_demand(struct batch *batch, struct index *places)
{
    for (size_t n = 0; n < batch->offers.count + batch->known->offers.count; n++) {
        const struct offer *offer = nth_offer(batch, n);
        if (offer_is_on_demand(offer) && offer_is_priced(offer)) {
            key_place(&batch->key, offer);
            index_intern(places, &batch->key, n);
        }
    }
}

static bool covers_any(const struct batch *batch, const struct offer *discount)
{
    for (size_t n = batch->offers.count + batch->known->offers.count; n-- > 0;)
        if (discount_covers(discount, nth_offer(batch, n)))
            return true;
    return false;
}

static void check_price(struct batch *batch, const struct index *places, struct offer offer,
                        struct risks *risks)
{
    key_place(&batch->key, &offer);
    size_t on_demand = index_find(places, &batch->key);
    offer.facts.on_demand = on_demand == INDEX_ABSENT ? NULL : nth_offer(batch, on_demand);
    if (offer.origin != ORIGIN_QUOTE)
        offer.as_of = batch->options->today; /* a feed's age is told once, for the whole file */
    risks_of_price(&batch->names, &offer, batch->options->today, risks);
    if (offer_is_discount(&offer) && !covers_any(batch, &offer))
        lines_add(&risks->warnings, "no list price on file matches this discount, so it is stored "
                                    "but not ranked");
}

static void note_odd_prices(struct batch *batch)
{
    struct index places = {0};
    size_t warnings = 0;
    index_on_demand(batch, &places);
    for (size_t i = 0; i < batch->offers.count; i++) {
        const struct batch_offer *entry = &batch->offers.items[i];
        const struct offer *offer = &entry->offer;
        struct risks risks = {0};
        check_price(batch, &places, *offer, &risks);
        for (size_t w = 0; w < risks.warnings.count; w++)
            if (warnings++ < MAX_WARNINGS_LISTED)
                lines_add(&batch->notes, "%s%s: %s%s", batch->files.items[entry->at.file].name,
                          entry->at.row ? label_printf(":%ld", entry->at.row).text : "",
                          offer->origin == ORIGIN_QUOTE
                              ? ""
                              : label_printf("%s in %s: ", offer->instance, offer->region).text,
                          risks.warnings.items[w]);
        risks_free(&risks);
    }
    if (warnings > MAX_WARNINGS_LISTED)
        lines_add(&batch->notes, "%zu more doubts like these; `gpuplan prices` marks each",
                  warnings - MAX_WARNINGS_LISTED);
    index_free(&places);
}

static void note_ages(struct batch *batch)
{
    const struct import_options *options = batch->options;
    for (size_t i = 0; i < batch->offers.count; i++) {
        const struct batch_offer *entry = &batch->offers.items[i];
        const struct batch_file *file = &batch->files.items[entry->at.file];
        struct date as_of = entry->offer.as_of;
        if (as_of.day > options->today.day + 1)
            batch_note_once(batch, "%s: it has prices dated after today; check the dates",
                            file->name);
        else if (entry->offer.origin != ORIGIN_QUOTE &&
                 options->today.day - as_of.day > STALE_PRICE_DAYS)
            batch_note_once(batch, "%s: it has prices that are over %d days old", file->name,
                            STALE_PRICE_DAYS);
        if (file->own_date.day && options->as_of.day && file->own_date.day != options->as_of.day &&
            options->as_of.day != options->today.day)
            batch_note_once(batch, "%s: it dates itself %s, so --as-of is not used", file->name,
                            date_label(file->own_date).text);
    }
}

static void note_outdated(struct batch *batch)
{
    const struct catalog *known = batch->known;
    struct index products = {0};
    size_t count = 0;
    for (size_t i = 0; i < known->offers.count; i++) {
        if (known->offers.items[i].origin != ORIGIN_QUOTE) {
            offer_key_product(&known->offers.items[i], &batch->key);
            index_intern(&products, &batch->key, i);
        }
    }
    for (size_t i = 0; i < batch->offers.count; i++) {
        const struct offer *offer = &batch->offers.items[i].offer;
        offer_key_product(offer, &batch->key);
        size_t place =
            offer->origin == ORIGIN_QUOTE ? INDEX_ABSENT : index_find(&products, &batch->key);
        count += place != INDEX_ABSENT && known->offers.items[place].as_of.day > offer->as_of.day;
    }
    if (count)
        lines_add(&batch->notes,
                  "a newer price is on file for %zu of these, so only `gpuplan prices --history` "
                  "shows them",
                  count);
    index_free(&products);
}

bool batch_finish(struct batch *batch, struct error *err)
{
    if (!gcp_finish(batch, err))
        return false;
    feed_finish(batch);
    date_and_identify(batch);
    note_ages(batch);
    note_outdated(batch);
    note_odd_prices(batch);
    if (batch->files.count && batch->files.items[0].source[0] && !batch->offers.count &&
        !batch->rows.count && !batch->bad_rows.count)
        lines_add(&batch->notes, "no price of a known accelerator instance was found");
    return true;
}
