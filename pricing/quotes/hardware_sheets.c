#include "pricing/quotes/hardware_sheets.h"

#include <math.h>

#include "base/io/file.h"
#include "pricing/batch/names.h"
#include "pricing/feeds/feed.h"

/* It becomes an instance of the provider "own", and an estimated price. */
struct system {
    const char *system;
    const char *chip;
    int chips;
    int scale_up_domain;
    double price_usd_low;
    int64_t price_usd_typical;
    double price_usd_high;
    int64_t network_storage_usd;
    double power_kw;
    const char *cooling;
    double network_gbps_per_gpu;
    double lead_time_weeks;
    struct date as_of;
    const char *source;
};

static const struct column system_columns[] = {
    {COLUMN(system, system, COLUMN_TEXT), .required = true},
    {COLUMN(system, chip, COLUMN_TEXT), .required = true},
    {COLUMN(system, chips, COLUMN_WHOLE), .required = true, .max = 10000},
    {COLUMN(system, scale_up_domain, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(system, price_usd_low, COLUMN_NUMBER)},
    {COLUMN(system, price_usd_typical, COLUMN_MONEY)},
    {COLUMN(system, price_usd_high, COLUMN_NUMBER)},
    {COLUMN(system, network_storage_usd, COLUMN_MONEY)},
    {COLUMN(system, power_kw, COLUMN_NUMBER), .max = 1e4},
    {COLUMN(system, cooling, COLUMN_TEXT)},
    {COLUMN(system, network_gbps_per_gpu, COLUMN_NUMBER), .max = 1e5},
    {COLUMN(system, lead_time_weeks, COLUMN_NUMBER), .max = 520},
    {COLUMN(system, as_of, COLUMN_DATE)},
    {COLUMN(system, source, COLUMN_TEXT)},
};
static const struct record_type system_record = {"systems", system_columns,
                                                 COUNT_OF(system_columns), sizeof(struct system)};

static bool reject(struct batch *batch, const struct sheet *sheet, size_t index, struct error *err)
{
    error_locate(err, sheet->file, sheet->grid.items[index].number, NULL);
    batch_reject(batch, err);
    return false;
}

/* The record's text moves from the sheet to the batch. */
static bool read_record(struct batch *batch, const struct sheet *sheet, size_t index, void *record)
{
    struct error err;
    if (!sheet_read(sheet, index, record, &err))
        return reject(batch, sheet, index, &err);
    for (size_t i = 0; i < sheet->type->column_count; i++) {
        const struct column *column = &sheet->type->columns[i];
        if (column->type == COLUMN_TEXT)
            record_set(column, record,
                       (struct value){.text = batch_text(batch, record_get(column, record).text)});
    }
    return true;
}

static void take_chip(struct batch *batch, const struct sheet *sheet, size_t index)
{
    struct chip chip;
    struct error err;
    if (!read_record(batch, sheet, index, &chip))
        return;
    const struct chip *known = catalog_chip(&batch->names, chip.id);
    chip.id = known ? known->id : chip.id;
    if (chip.family == FAMILY_BLANK)
        chip.family = known ? known->family : FAMILY_OTHER;
    if (known && !chip.measured_training[0] && !chip.measured_serving[0]) {
        chip.measured_training = known->measured_training;
        chip.measured_serving = known->measured_serving;
        chip.trains = chip.trains == ANSWER_BLANK ? known->trains : chip.trains;
    }
    if (!(chip.memory_gb > 0 && chip.memory_tb_s > 0) ||
        chip.usable_memory_gib > 1.1 * chip.memory_gb) {
        error_fill(
            &err, "", 0,
            "memory_gb and memory_tb_s must be above 0, and usable_memory_gib within memory_gb");
        reject(batch, sheet, index, &err);
        return;
    }
    if (known)
        lines_add(&batch->notes, "%s:%ld: this takes the place of the %s on file", sheet->file,
                  sheet->grid.items[index].number, known->id);
    if (chip_missing_specification(&chip))
        lines_add(&batch->notes, "%s:%ld: %s cannot be ranked: %s", sheet->file,
                  sheet->grid.items[index].number, chip.id, chip_missing_specification(&chip));
    batch_add_row(batch, PART_CHIPS, &chip, sheet->grid.items[index].number);
}

static bool add_instance(struct batch *batch, const struct sheet *sheet, size_t index,
                         struct instance *instance)
{
    struct chip_reading reading;
    struct error err;
    if (!names_chip(&batch->names, instance->chip, 0, &reading, &err) ||
        !(instance->chips > 0 || error_set(&err, "chips: an instance needs at least one")))
        return reject(batch, sheet, index, &err);
    instance->chip = reading.chip->id;
    instance->provider = names_provider(&batch->names, instance->provider);
    const struct instance *known =
        catalog_instance(&batch->names, instance->provider, instance->instance);
    instance->instance = known ? known->instance : instance->instance;
    batch_add_row(batch, PART_INSTANCES, instance, sheet->grid.items[index].number);
    return true;
}

static void take_instance(struct batch *batch, const struct sheet *sheet, size_t index)
{
    struct instance instance;
    if (read_record(batch, sheet, index, &instance))
        add_instance(batch, sheet, index, &instance);
}

static void take_system(struct batch *batch, const struct sheet *sheet, size_t index)
{
    struct system s;
    if (!read_record(batch, sheet, index, &s))
        return;
    struct instance machine = {"own",
                               s.system,
                               s.chip,
                               s.chips,
                               BLANK,
                               NAN,
                               NAN,
                               s.scale_up_domain,
                               s.network_gbps_per_gpu * s.chips,
                               FABRIC_BLANK,
                               s.price_usd_low,
                               s.price_usd_high,
                               s.cooling,
                               s.source};
    if (!add_instance(batch, sheet, index, &machine))
        return;
    struct offer offer = feed_offer(batch, &machine, "", PURCHASE_OWNED);
    offer.upfront_micros = s.price_usd_typical;
    offer.install_micros = s.network_storage_usd;
    offer.power_kw = s.power_kw;
    offer.lead_time_weeks = s.lead_time_weeks;
    offer.as_of = s.as_of;
    offer.source = s.source[0] ? s.source : batch_text(batch, file_base_name(sheet->file));
    batch_add_offer(batch, &offer, sheet->grid.items[index].number);
}

const struct hardware_sheet hardware_sheets[] = {
    {&chip_record, {"chip", "memory_gb", "memory_tb_s"}, take_chip},
    {&system_record, {"system", "chips", "price_usd_typical"}, take_system},
    {&instance_record, {"provider", "instance", "chips"}, take_instance},
    {0},
};

bool hardware_sheet_read(const struct hardware_sheet *kind, struct batch *batch,
                         struct sheet *sheet, struct error *err)
{
    static const char *const derived[] = {"not_ranked_because", NULL};
    if (!sheet_bind(sheet, kind->type, err))
        return false;
    sheet_note_ignored(sheet, derived);
    for (size_t i = 0; i < sheet->grid.count; i++) {
        kind->take(batch, sheet, i);
        if (!batch_check_size(batch, err))
            return false;
    }
    return sheet->grid.count || error_at(err, sheet->file, sheet->header.number,
                                         "has a header but no %s", kind->type->name);
}
