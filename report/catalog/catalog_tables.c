#include "report/catalog/catalog_tables.h"

#include <math.h>

struct label chip_unranked_reason(const struct catalog *catalog, const struct chip *chip)
{
    const char *missing = chip_missing_specification(chip);
    bool is_priced = false;
    for (size_t i = 0; !is_priced && i < catalog->offers.count; i++)
        is_priced = text_equal(catalog->offers.items[i].chip, chip->id) &&
                    offer_is_priced(&catalog->offers.items[i]);
    if (missing)
        return label_printf("%s%s", missing, is_priced ? "" : ", and no price is on file");
    return label_printf("%s", is_priced ? "" : "no price is on file; import a quote");
}

void table_add_figure(struct table *table, double value, int decimals)
{
    if (isnan(value))
        table_add(table, "-");
    else
        table_add_grouped(table, value, decimals);
}

void table_add_price(struct table *table, int64_t micros)
{
    table_add_figure(table, micros == BLANK ? (double)NAN : (double)micros / MICROS_PER_USD, 2);
}

void table_add_chip(struct table *table, const struct chip *chip)
{
    table_add(table, chip->id);
    table_add(table, chip->name);
    table_add_figure(table, chip->memory_gb, chip->memory_gb < 1 ? 2 : 0);
    table_add_figure(table, chip->memory_tb_s, 2);
    table_add_figure(table, chip->tflops_bf16, 0);
    table_add_figure(table, chip->tflops_fp8, 0);
    table_add_figure(table, chip->tflops_fp4, 0);
}

struct table chips_table(const struct catalog *catalog, bool for_people)
{
    static const struct table_column brief[] = {TEXT_COLUMN("Chip"),   {"Name", .min_width = 12},
                                                NUMBER_COLUMN("GB"),   NUMBER_COLUMN("TB/s"),
                                                NUMBER_COLUMN("BF16"), NUMBER_COLUMN("FP8"),
                                                NUMBER_COLUMN("FP4"),  TEXT_COLUMN("Ranked")};
    static const struct table_column derived[] = {TEXT_COLUMN("not_ranked_because")};
    struct table table = for_people ? table_new("chips", brief, COUNT_OF(brief))
                                    : table_for_records(&chip_record, derived, COUNT_OF(derived));
    for (size_t i = 0; i < catalog->chips.count; i++) {
        const struct chip *chip = &catalog->chips.items[i];
        struct label reason = chip_unranked_reason(catalog, chip);
        if (for_people) {
            table_add_chip(&table, chip);
            table_add(&table, reason.text[0] ? "no" : "yes");
            continue;
        }
        table_add_record(&table, &chip_record, chip);
        table_add(&table, reason.text);
    }
    return table;
}

struct table models_table(const struct catalog *catalog, bool for_people)
{
    static const struct table_column brief[] = {
        TEXT_COLUMN("Model"),     NUMBER_COLUMN("Parameters"), NUMBER_COLUMN("Active"),
        NUMBER_COLUMN("Layers"),  NUMBER_COLUMN("Hidden"),     NUMBER_COLUMN("Experts"),
        TEXT_COLUMN("Checkpoint")};
    struct table table = for_people ? table_new("models", brief, COUNT_OF(brief))
                                    : table_for_records(&model_record, NULL, 0);
    for (size_t i = 0; i < catalog->models.count; i++) {
        const struct model *model = &catalog->models.items[i];
        if (!for_people) {
            table_add_record(&table, &model_record, model);
            continue;
        }
        if (!catalog_offers_model(catalog, model))
            continue;
        table_add(&table, model->name);
        table_add_number_as(&table, model_total_params(model), number_compact);
        table_add_number_as(&table, model_active_params(model), number_compact);
        table_add_count(&table, model->layers);
        table_add_count(&table, model->hidden);
        table_add(&table, model->experts
                              ? label_printf("%d of %d", model->active_experts, model->experts).text
                              : "-");
        table_add(&table, format_names[model_weights(model)]);
    }
    return table;
}
