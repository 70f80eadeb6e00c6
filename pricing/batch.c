#include "pricing/batch.h"

#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "planner/catalog/discounts.h"
#include "planner/rank/risks.h"
#include "pricing/exchange.h"
#include "pricing/feeds/feed.h"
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
           check_unit(options->unit, "--unit", "gpu-hour, node-month, rack-year or contract",
                      err) &&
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
    arena_free(&batch->arena);
    index_free(&batch->products);
    index_free(&batch->said);
    key_free(&batch->key);
    gcp_parts_free(batch->gcp);
    *batch = (struct batch){0};
}

struct batch_file *batch_begin_file(struct batch *batch, const char *name, struct date changed_on)
{
    struct batch_file file = {.name = arena_printf(&batch->arena, "%s", name),
                              .format = "",
                              .source = "",
                              .changed_on = changed_on};
    LIST_APPEND(&batch->files, file);
    return batch_file(batch);
}

struct batch_file *batch_file(const struct batch *batch)
{
    return &batch->files.items[batch->files.count - 1];
}

struct date batch_date(const struct batch *batch, const struct batch_file *file)
{
    const struct import_options *options = batch->options;
    if (file->own_date.day)
        return file->own_date;
    if (options->as_of.day)
        return options->as_of;
    bool is_past = file->changed_on.day && file->changed_on.day < options->today.day;
    return is_past ? file->changed_on : options->today;
}

static size_t text_bytes(const struct batch *batch)
{
    return arena_bytes(&batch->arena) + arena_bytes(&batch->products.keys) +
           arena_bytes(&batch->said.keys) + arena_bytes(&batch->notes.arena);
}

/* The first limit that it is past, or nothing. */
static struct label limit_passed(const struct batch *batch)
{
    const struct catalog *names = &batch->names;
    size_t machines = names->chips.count + names->instances.count - batch->known->chips.count -
                      batch->known->instances.count;
    const struct {
        const char *things;
        size_t count;
        size_t max;
    } counts[] = {
        {"files", batch->files.count, MAX_IMPORT_FILES},
        {"pages", batch->pages.count, MAX_IMPORT_FILES},
        {"prices", batch->offers.count + batch->rows.count + batch->discounted, MAX_IMPORT_PRICES},
        {"prices", batch->held, MAX_IMPORT_PRICES},
        {"discounts", batch->discounts, MAX_IMPORT_DISCOUNTS},
        {"chips and instances", machines, MAX_IMPORT_MACHINES},
        {"bad rows", batch->bad_rows.count, MAX_BAD_ROWS},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (counts[i].count > counts[i].max)
            return bound_on_count(counts[i].things, counts[i].max);
    return text_bytes(batch) > MAX_IMPORT_TEXT_BYTES
               ? bound_on_size("keeps text that", MAX_IMPORT_TEXT_BYTES)
               : (struct label){""};
}

static bool is_full(const struct batch *batch)
{
    return limit_passed(batch).text[0];
}

bool batch_check_size(const struct batch *batch, struct error *err)
{
    bool shows_fault = batch->bad_rows.count > MAX_BAD_ROWS;
    return !is_full(batch) ||
           error_at(err, batch_file(batch)->name, 0, "this import %s%s%s", limit_passed(batch).text,
                    shows_fault ? "; the first is " : "",
                    shows_fault ? batch->bad_rows.items[0] : "");
}

const char *batch_text(struct batch *batch, const char *text)
{
    return text[0] && text_bytes(batch) <= MAX_IMPORT_TEXT_BYTES
               ? text_normalise(text, &batch->arena)
               : "";
}

bool batch_is_first(struct batch *batch, const char *topic, const char *text)
{
    size_t next = batch->said.count;
    key_reset(&batch->key);
    key_add_text(&batch->key, topic);
    key_add_text(&batch->key, text);
    return index_intern(&batch->said, &batch->key, next) == next;
}

void batch_note_once(struct batch *batch, const char *format, ...)
{
    struct arena scratch = {0};
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&scratch, format, args);
    va_end(args);
    if (batch_is_first(batch, "note", text))
        lines_add(&batch->notes, "%s", text);
    arena_free(&scratch);
}

void batch_reject(struct batch *batch, const struct error *err)
{
    struct error_text described = error_describe(err);
    if (!is_full(batch) && batch_is_first(batch, "fault", described.text))
        lines_add(&batch->bad_rows, "%s", described.text);
}

void batch_add_offer(struct batch *batch, const struct offer *offer, long row)
{
    struct batch_offer entry = {*offer, {batch->files.count - 1, row, 0}, 0, ""};
    LIST_APPEND(&batch->offers, entry);
}

void batch_add_row(struct batch *batch, enum catalog_part part, const void *record, long row)
{
    struct batch_row entry = {part,
                              arena_copy(&batch->arena, record, 1, catalog_records[part]->size),
                              {batch->files.count - 1, row, 0}};
    LIST_APPEND(&batch->rows, entry);
    if (part == PART_CHIPS || part == PART_INSTANCES)
        catalog_add(&batch->names, part, record);
}

/* What can be done only once every file of an import has been read. */

enum { MAX_DOUBTS_LISTED = 20 };

static uint64_t band_hash(struct spot_band band)
{
    band.as_of = (struct date){0};
    band.source = "";
    return record_hash(catalog_records[PART_BANDS], &band);
}

/* A quote is the same quote whenever it is sent. A list price seen on another day is news, unless
 * only the file's time says so: then a copy of a file, known by its `fingerprint`, adds nothing. */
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
        if (offer->purchase == PURCHASE_ON_DEMAND && offer_is_priced(offer)) {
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

static void find_doubts(struct batch *batch, const struct index *places, struct offer offer,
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

static void note_doubts(struct batch *batch)
{
    struct index places = {0};
    size_t doubts = 0;
    index_on_demand(batch, &places);
    for (size_t i = 0; i < batch->offers.count; i++) {
        const struct batch_offer *entry = &batch->offers.items[i];
        const struct offer *offer = &entry->offer;
        struct risks risks = {0};
        find_doubts(batch, &places, *offer, &risks);
        for (size_t w = 0; w < risks.warnings.count; w++)
            if (doubts++ < MAX_DOUBTS_LISTED)
                lines_add(&batch->notes, "%s%s: %s%s", batch->files.items[entry->at.file].name,
                          entry->at.row ? label_printf(":%ld", entry->at.row).text : "",
                          offer->origin == ORIGIN_QUOTE
                              ? ""
                              : label_printf("%s in %s: ", offer->instance, offer->region).text,
                          risks.warnings.items[w]);
        risks_free(&risks);
    }
    if (doubts > MAX_DOUBTS_LISTED)
        lines_add(&batch->notes, "%zu more doubts like these; `gpuplan prices` marks each",
                  doubts - MAX_DOUBTS_LISTED);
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
    note_doubts(batch);
    if (batch->files.count && batch->files.items[0].source[0] && !batch->offers.count &&
        !batch->rows.count && !batch->bad_rows.count)
        lines_add(&batch->notes, "no price of a known accelerator instance was found");
    return true;
}
