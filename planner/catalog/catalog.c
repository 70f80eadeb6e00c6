#include "planner/catalog/catalog.h"

#include <stdlib.h>
#include <string.h>

static const struct column instance_columns[] = {
    {COLUMN(instance, provider, COLUMN_TEXT), .required = true},
    {COLUMN(instance, instance, COLUMN_TEXT), .required = true},
    {COLUMN(instance, chip, COLUMN_TEXT), .required = true},
    {COLUMN(instance, chips, COLUMN_WHOLE), .required = true, .max = 10000},
    {COLUMN(instance, vcpus, COLUMN_WHOLE)},
    {COLUMN(instance, ram_gib, COLUMN_NUMBER)},
    {COLUMN(instance, local_nvme_gb, COLUMN_NUMBER)},
    {COLUMN(instance, scale_up_domain, COLUMN_WHOLE), .max = 1e6},
    {COLUMN(instance, network_gbps_total, COLUMN_NUMBER)},
    {COLUMN(instance, fabric, COLUMN_CHOICE), .choices = fabric_names},
    {COLUMN(instance, price_usd_low, COLUMN_NUMBER)},
    {COLUMN(instance, price_usd_high, COLUMN_NUMBER)},
    {COLUMN(instance, cooling, COLUMN_TEXT)},
    {COLUMN(instance, source, COLUMN_TEXT)},
};
const struct record_type instance_record = {"instances", instance_columns,
                                            COUNT_OF(instance_columns), sizeof(struct instance)};

static const char *const rate_kind_names[] = {
    "object-storage", "parallel-storage", "egress", "api-input",
    "api-output",     "api-cached-input", NULL};
static const struct column rate_columns[] = {
    {COLUMN(rate, provider, COLUMN_TEXT), .required = true},
    {COLUMN(rate, kind, COLUMN_CHOICE), .required = true, .choices = rate_kind_names},
    {COLUMN(rate, item, COLUMN_TEXT)},
    {COLUMN(rate, region, COLUMN_TEXT)},
    {COLUMN(rate, unit, COLUMN_TEXT), .required = true},
    {COLUMN(rate, tier_from_gb, COLUMN_NUMBER)},
    {"usd", offsetof(struct rate, micros), COLUMN_MONEY, .required = true},
    {COLUMN(rate, as_of, COLUMN_DATE)},
    {COLUMN(rate, source, COLUMN_TEXT)},
};
static const struct record_type rate_record = {"rates", rate_columns, COUNT_OF(rate_columns),
                                               sizeof(struct rate)};

static const struct column rule_columns[] = {
    {COLUMN(rule, provider, COLUMN_TEXT), .required = true},
    {COLUMN(rule, instance_prefix, COLUMN_TEXT)},
    {COLUMN(rule, chip, COLUMN_TEXT)},
    {COLUMN(rule, purchase, COLUMN_CHOICE), .choices = purchase_names},
    {COLUMN(rule, step_chips, COLUMN_WHOLE)},
    {COLUMN(rule, max_instances, COLUMN_WHOLE)},
    {COLUMN(rule, max_days, COLUMN_WHOLE)},
    {"block_instances", offsetof(struct rule, block.instances), COLUMN_WHOLE},
    {"weeks_after_days", offsetof(struct rule, block.weeks_after_days), COLUMN_WHOLE},
    {"days_ahead", offsetof(struct rule, block.days_ahead), COLUMN_WHOLE},
    {COLUMN(rule, unreserved_chips, COLUMN_WHOLE)},
    {COLUMN(rule, capacity_guaranteed, COLUMN_ANSWER)},
    {COLUMN(rule, marketplace, COLUMN_ANSWER)},
    {COLUMN(rule, not_sold, COLUMN_TEXT)},
    {COLUMN(rule, caveat, COLUMN_TEXT)},
    {COLUMN(rule, source, COLUMN_TEXT)},
};
static const struct record_type rule_record = {"rules", rule_columns, COUNT_OF(rule_columns),
                                               sizeof(struct rule)};

static const struct column band_columns[] = {
    {COLUMN(spot_band, provider, COLUMN_TEXT), .required = true},
    {COLUMN(spot_band, instance, COLUMN_TEXT), .required = true},
    {COLUMN(spot_band, region, COLUMN_TEXT), .required = true},
    {COLUMN(spot_band, band, COLUMN_TEXT), .required = true},
    {COLUMN(spot_band, low_share, COLUMN_SHARE), .required = true},
    {COLUMN(spot_band, high_share, COLUMN_SHARE)},
    {COLUMN(spot_band, as_of, COLUMN_DATE)},
    {COLUMN(spot_band, source, COLUMN_TEXT)},
};
static const struct record_type band_record = {"spot_bands", band_columns, COUNT_OF(band_columns),
                                               sizeof(struct spot_band)};

const struct record_type *const catalog_records[PART_COUNT] = {
    [PART_CHIPS] = &chip_record,         [PART_MODELS] = &model_record,
    [PART_INSTANCES] = &instance_record, [PART_OFFERS] = &offer_record,
    [PART_RATES] = &rate_record,         [PART_RULES] = &rule_record,
    [PART_RUNS] = &run_record,           [PART_BANDS] = &band_record,
};

#define APPENDED(list, type)                                                                       \
    (LIST_APPEND(&(list), (struct type){0}), &(list).items[(list).count - 1])

static void *append(struct catalog *catalog, enum catalog_part part)
{
    switch (part) {
    case PART_CHIPS:
        return APPENDED(catalog->chips, chip);
    case PART_MODELS:
        return APPENDED(catalog->models, model);
    case PART_INSTANCES:
        return APPENDED(catalog->instances, instance);
    case PART_OFFERS:
        return APPENDED(catalog->offers, offer);
    case PART_RATES:
        return APPENDED(catalog->rates, rate);
    case PART_RULES:
        return APPENDED(catalog->rules, rule);
    case PART_BANDS:
        return APPENDED(catalog->bands, spot_band);
    default:
        return APPENDED(catalog->runs, run);
    }
}

void *catalog_add(struct catalog *catalog, enum catalog_part part, const void *record)
{
    return memcpy(append(catalog, part), record, catalog_records[part]->size);
}

const void *catalog_rows(const struct catalog *catalog, enum catalog_part part, size_t *count)
{
#define ROWS(list)                                                                                 \
    {                                                                                              \
        catalog->list.items, catalog->list.count                                                   \
    }
    const struct {
        const void *items;
        size_t count;
    } parts[PART_COUNT] = {[PART_CHIPS] = ROWS(chips),         [PART_MODELS] = ROWS(models),
                           [PART_INSTANCES] = ROWS(instances), [PART_OFFERS] = ROWS(offers),
                           [PART_RATES] = ROWS(rates),         [PART_RULES] = ROWS(rules),
                           [PART_RUNS] = ROWS(runs),           [PART_BANDS] = ROWS(bands)};
    *count = parts[part].count;
    return parts[part].items;
}

void catalog_free(struct catalog *catalog)
{
    free(catalog->chips.items);
    free(catalog->models.items);
    free(catalog->instances.items);
    free(catalog->offers.items);
    free(catalog->rates.items);
    free(catalog->rules.items);
    free(catalog->runs.items);
    free(catalog->bands.items);
    free(catalog->hardware.items);
    arena_free(&catalog->text);
    *catalog = (struct catalog){0};
}

const struct chip *catalog_chip(const struct catalog *catalog, const char *id)
{
    for (size_t i = catalog->chips.count; i-- > 0;)
        if (text_same_name(catalog->chips.items[i].id, id))
            return &catalog->chips.items[i];
    return NULL;
}

const struct model *catalog_model(const struct catalog *catalog, const char *name)
{
    for (size_t i = catalog->models.count; i-- > 0;)
        if (text_same_name(catalog->models.items[i].name, name))
            return &catalog->models.items[i];
    return NULL;
}

bool catalog_offers_model(const struct catalog *catalog, const struct model *model)
{
    return model->benchmark != ANSWER_YES && catalog_model(catalog, model->name) == model;
}

const struct instance *catalog_instance(const struct catalog *catalog, const char *provider,
                                        const char *name)
{
    for (size_t i = catalog->instances.count; i-- > 0;) {
        const struct instance *instance = &catalog->instances.items[i];
        if (text_same_name(instance->provider, provider) &&
            text_same_name(instance->instance, name))
            return instance;
    }
    return NULL;
}

bool catalog_unknown_chip(const struct catalog *catalog, const char *id, struct error *err)
{
    struct suggestion near = {.typed = id};
    for (size_t i = 0; i < catalog->chips.count; i++)
        suggestion_offer(&near, catalog->chips.items[i].id);
    return error_set(err, "unknown chip '%.60s' (`gpuplan chips` lists them)%s", id,
                     suggestion_hint(&near).text);
}
