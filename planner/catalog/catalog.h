/* The catalog: everything known about chips, models, machines and prices, in memory. db/ fills
 * it from the built-in tables and the user's imports, and link.h makes it ready to rank. */
#ifndef PLANNER_CATALOG_CATALOG_H
#define PLANNER_CATALOG_CATALOG_H

#include "planner/catalog/measured_run.h"
#include "planner/catalog/model.h"
#include "planner/catalog/offer.h"

/* The shape of a machine that a provider rents, or of a system that can be owned. */
struct instance {
    const char *provider;
    const char *instance;
    const char *chip;
    int chips;
    int vcpus;
    double ram_gib;
    double local_nvme_gb;
    int scale_up_domain;
    double network_gbps_total;
    enum fabric fabric;
    double price_usd_low; /* for a system: the range of prices seen */
    double price_usd_high;
    const char *cooling;
    const char *source;
};

extern const struct record_type instance_record;

enum rate_kind {
    RATE_OBJECT_STORAGE,
    RATE_PARALLEL_STORAGE,
    RATE_EGRESS,
    RATE_API_INPUT,
    RATE_API_OUTPUT,
    RATE_API_CACHED_INPUT
};

/* A price for something other than chips: storage, egress or tokens. */
struct rate {
    const char *provider;
    enum rate_kind kind;
    const char *item;
    const char *region;
    const char *unit;
    double tier_from_gb;
    int64_t micros;
    struct date as_of;
    const char *source;
};

/* A provider's terms of sale, which its price list does not state. A rule applies to the offers
 * that match its provider, instance prefix, chip and purchase, where a blank matches anything.
 * It fills only the terms that an offer leaves blank. */
struct rule {
    const char *provider;
    const char *instance_prefix;
    const char *chip;
    enum purchase_kind purchase;
    int step_chips;
    int max_instances;
    int max_days;
    struct block_terms block;
    int unreserved_chips; /* goes by the provider and the chip alone */
    enum answer capacity_guaranteed;
    enum answer marketplace;
    const char *not_sold;
    const char *caveat; /* a warning that goes with its list prices */
    const char *source;
};

/* How often a provider says that it takes back one spot instance in a month. */
struct spot_band {
    const char *provider;
    const char *instance;
    const char *region;
    const char *band; /* as published: "5-10%" */
    double low_share;
    double high_share; /* blank for the top band, which has no ceiling */
    struct date as_of;
    const char *source;
};

enum catalog_part {
    PART_CHIPS,
    PART_MODELS,
    PART_INSTANCES,
    PART_OFFERS,
    PART_RATES,
    PART_RULES,
    PART_RUNS, /* the user's own measurements; this part and the next have no built-in rows */
    PART_BANDS,
    PART_COUNT
};
extern const struct record_type *const catalog_records[PART_COUNT];

/* Start from {0}, add rows, call catalog_link once, and end with catalog_free. */
struct catalog {
    LIST_OF(chip) chips;
    LIST_OF(model) models;
    LIST_OF(instance) instances;
    LIST_OF(offer) offers;
    LIST_OF(rate) rates;
    LIST_OF(rule) rules;
    LIST_OF(run) runs;
    LIST_OF(spot_band) bands;
    LIST_OF(hardware) hardware; /* each distinct one; catalog_link fills it */
    struct arena text;          /* for the rows' strings */
};

/* Appends a copy of a record of catalog_records[part], valid until the next is added. Its text is
 * borrowed. */
void *catalog_add(struct catalog *catalog, enum catalog_part part, const void *record);
/* The records of one part. */
const void *catalog_rows(const struct catalog *catalog, enum catalog_part part, size_t *count);
void catalog_free(struct catalog *catalog);

/* These look a row up by name, as text_same_name compares names. They return NULL if there is
 * none, and the last row if there are several. */
const struct chip *catalog_chip(const struct catalog *catalog, const char *id);
const struct model *catalog_model(const struct catalog *catalog, const char *name);
const struct instance *catalog_instance(const struct catalog *catalog, const char *provider,
                                        const char *name);
/* Whether a list to pick from should have it. */
bool catalog_offers_model(const struct catalog *catalog, const struct model *model);
/* Fills `err` with a message that suggests the nearest known chip, and returns false. The caller
 * adds the file and row to an error. */
bool catalog_unknown_chip(const struct catalog *catalog, const char *id, struct error *err);

#endif
