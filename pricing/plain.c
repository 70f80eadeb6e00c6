#include "pricing/plain.h"

#include "base/file.h"
#include "base/sheet.h"

/* Worked out by `prices`, so they are expected in a file but not read. */
static const char *const derived_columns[] = {"effective_usd_per_hour", "usd_per_gpu_hour",
                                              "warnings", "currency", NULL};

static const char *known_provider(const struct catalog *catalog, const char *name)
{
    for (size_t i = 0; i < catalog->instances.count; i++)
        if (text_same_name(catalog->instances.items[i].provider, name))
            return catalog->instances.items[i].provider;
    return name;
}

/* Spells names as the catalog does, and takes what is blank from a known instance. */
static bool identify_machine(const struct import_context *context, struct offer *offer,
                             struct arena *arena, struct error *err)
{
    const struct catalog *catalog = context->catalog;
    if (!offer->provider[0] && !context->provider)
        return error_set(err, "provider: is blank; fill it in, or give --provider");
    offer->provider =
        known_provider(catalog, offer->provider[0] ? offer->provider : context->provider);
    const struct instance *known = catalog_instance(catalog, offer->provider, offer->instance);
    if (known) {
        offer->instance = known->instance;
        offer->chip = offer->chip[0] ? offer->chip : known->chip;
        offer->chips_per_instance =
            offer->chips_per_instance == BLANK ? known->chips : offer->chips_per_instance;
    }
    if (!offer->chip[0])
        return error_set(err, "chip: is blank, and the instance is not one that gpuplan knows");
    const struct chip *chip = catalog_chip(catalog, offer->chip);
    if (!chip)
        return catalog_unknown_chip(catalog, offer->chip, err);
    if (known && (!text_equal(known->chip, chip->id) || known->chips != offer->chips_per_instance))
        return error_set(
            err, "%s has %d %s, not %d %s; correct the row, or give the instance another name",
            known->instance, known->chips, known->chip, offer->chips_per_instance, chip->id);
    offer->chip = chip->id;
    if (!offer->instance[0])
        offer->instance = arena_printf(arena, "%dx-%s", offer->chips_per_instance, chip->id);
    return true;
}

static bool complete(const struct import_context *context, struct offer *offer, struct arena *arena,
                     struct error *err)
{
    if (offer->purchase == PURCHASE_BLANK && offer->term_months <= 0)
        return error_set(err, "purchase: is blank and there is no term; write on-demand, spot, "
                              "reserved or another kind");
    if (offer->purchase == PURCHASE_BLANK)
        offer->purchase = PURCHASE_RESERVED;
    offer->origin =
        offer->origin == ORIGIN_BLANK || offer->origin == ORIGIN_QUOTE ? ORIGIN_QUOTE : ORIGIN_FEED;
    if (!offer->as_of.day)
        offer->as_of = context->as_of;
    return identify_machine(context, offer, arena, err) && offer_check(offer, err);
}

static bool read_row(struct sheet *sheet, size_t index, const struct import_context *context,
                     struct offer_sink *sink, struct error *err)
{
    const struct grid_row *row = &sheet->grid.items[index];
    const char *currency = grid_cell(row, sheet_position(sheet, "currency"));
    if (currency[0] && !text_same_name(currency, "USD") && !text_equal(currency, "$"))
        return error_at(err, sheet->file, row->number,
                        "currency: prices are in US dollars, not %.20s; convert them first",
                        currency);
    struct offer offer;
    if (!sheet_read(sheet, index, &offer, err))
        return false;
    if (!complete(context, &offer, &sheet->grid.arena, err)) {
        error_locate(err, sheet->file, row->number, NULL);
        return false;
    }
    if (!offer_is_priced(&offer))
        lines_add(context->notes, "%s:%ld: has no price, so it is stored but not ranked",
                  sheet->file, row->number);
    /* What the file's name and age supply is no part of the identity: a copy adds nothing. */
    uint64_t identity = record_hash(&offer_record, &offer);
    if (!offer.as_of.day)
        offer.as_of = file_date(sheet->file);
    if (!offer.as_of.day)
        offer.as_of = context->today;
    if (!offer.source[0])
        offer.source = arena_printf(&sheet->grid.arena, "%s row %ld", file_base_name(sheet->file),
                                    row->number);
    return sink->take(sink, &offer, identity, err);
}

static bool check_header(const struct sheet *sheet, struct error *err)
{
    if (sheet_position(sheet, "usd_per_hour") == SHEET_NO_COLUMN &&
        sheet_position(sheet, "upfront_usd") == SHEET_NO_COLUMN)
        return error_at(
            err, sheet->file, sheet->header.number,
            "the header has no usd_per_hour column; `gpuplan help offers` lists the columns");
    return sheet->grid.count ||
           error_at(err, sheet->file, sheet->header.number, "has a header but no offers");
}

bool plain_read(const char *path, const struct import_context *context, struct offer_sink *sink,
                struct error *err)
{
    struct sheet sheet;
    bool ok = sheet_open(&sheet, path, &offer_record, err) && check_header(&sheet, err);
    if (ok)
        sheet_note_ignored(&sheet, derived_columns);
    for (size_t i = 0; ok && i < sheet.notes.count; i++)
        lines_add(context->notes, "%s", sheet.notes.items[i]);
    for (size_t i = 0; ok && i < sheet.grid.count; i++)
        ok = read_row(&sheet, i, context, sink, err);
    sheet_close(&sheet);
    return ok;
}
