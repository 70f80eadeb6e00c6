/* SkyPilot's vms.csv for one cloud: a row for each zone.
 *
 * Its GCP rows are halves, the host or the GPUs, which are joined by zone. Their on-demand price is
 * often the lower DWS rate, so it never supersedes Google's own, and one that is far under any of
 * Google's for that chip is passed over. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/multicloud.h"

/* DWS is 40 to 55% of on-demand. No region is this far under the cheapest: an assumption. */
#define LOWEST_BELIEVED_SHARE 0.8

enum { ACCELERATOR, INSTANCE, COUNT, PRICE, REGION, SPOT_PRICE, ZONE, GPU_INFO };

struct half {
    struct instance machine; /* for a host */
    const char *region;
    const char *zone;
    int64_t micros[2]; /* on-demand and spot */
    long row;
};

struct skypilot_reader {
    struct feed_table table;
    const char *provider;
    LIST_OF(half) hosts;
    LIST_OF(half) gpus;
    struct index gpu_places;
    struct index own_prices; /* by chip: the place of Google's lowest among the known offers */
};

static double usd_per_chip(const struct offer *offer)
{
    return (double)offer->hourly_micros / offer->chips_per_instance / MICROS_PER_USD;
}

/* The count of offers if there is none. */
static size_t find_lowest_own(const struct catalog *known, const char *chip)
{
    size_t lowest = known->offers.count;
    for (size_t i = 0; i < known->offers.count; i++) {
        const struct offer *offer = &known->offers.items[i];
        if (offer->purchase == PURCHASE_ON_DEMAND && offer->origin != ORIGIN_QUOTE &&
            offer->secondhand != ANSWER_YES && offer_is_priced(offer) &&
            text_equal(offer->chip, chip) && text_equal(offer->provider, "gcp") &&
            (lowest > i || usd_per_chip(offer) < usd_per_chip(&known->offers.items[lowest])))
            lowest = i;
    }
    return lowest;
}

static double lowest_own_usd_per_chip(struct skypilot_reader *r, const char *chip)
{
    struct batch *batch = r->table.batch;
    key_reset(&batch->key);
    key_add_text(&batch->key, chip);
    size_t place = index_find(&r->own_prices, &batch->key);
    if (place == INDEX_ABSENT)
        place = index_intern(&r->own_prices, &batch->key, find_lowest_own(batch->known, chip));
    return place < batch->known->offers.count ? usd_per_chip(&batch->known->offers.items[place])
                                              : 0;
}

static void add_prices(struct skypilot_reader *r, const struct half *whole)
{
    struct batch *batch = r->table.batch;
    const struct instance *machine = &whole->machine;
    struct offer offer = feed_offer(batch, machine, whole->region, PURCHASE_SPOT);
    offer.hourly_micros = whole->micros[1];
    feed_add(batch, &offer, whole->zone, 0, whole->row);
    offer.purchase = PURCHASE_ON_DEMAND;
    offer.hourly_micros = whole->micros[0];
    if (text_equal(machine->provider, "gcp") && offer.hourly_micros > 0) {
        offer.secondhand = ANSWER_YES;
        if ((double)offer.hourly_micros / MICROS_PER_USD / machine->chips <
            LOWEST_BELIEVED_SHARE * lowest_own_usd_per_chip(r, machine->chip)) {
            batch_note_once(batch,
                            "%s: on-demand prices of %s that are far under Google's own look "
                            "like its DWS rate, and are passed over",
                            batch_file(batch)->name, machine->instance);
            return;
        }
    }
    feed_add(batch, &offer, whole->zone, 0, whole->row);
}

/* AWS's Local Zone use1-atl2-az1 is filed under us-east-1. */
static const char *region_of(const struct feed_table *table, const char *provider)
{
    const char *zone = feed_cell(table, ZONE);
    const char *first = strchr(zone, '-');
    const char *last = strrchr(zone, '-');
    if (first == last || !text_equal(provider, "aws") || !text_starts_with(last, "-az"))
        return batch_text(table->batch, feed_cell(table, REGION));
    return batch_text(
        table->batch,
        label_printf("%s%.*s", feed_cell(table, REGION), (int)(last - first), first).text);
}

static struct half half_of(const struct skypilot_reader *r, struct instance machine)
{
    const struct feed_table *table = &r->table;
    struct half half = {machine,
                        region_of(table, r->provider),
                        batch_text(table->batch, feed_cell(table, ZONE)),
                        {BLANK, BLANK},
                        table->row->number};
    struct offer named = {.instance = machine.instance};
    feed_micros(table->batch, feed_cell_amount(table, PRICE), &named, &half.micros[0]);
    feed_micros(table->batch, feed_cell_amount(table, SPOT_PRICE), &named, &half.micros[1]);
    return half;
}

static void key_gpus(struct key *key, const char *accelerator, double count, const char *zone)
{
    struct phrase words = phrase_of(accelerator);
    key_reset(key);
    for (int i = 0; i < words.count; i++)
        key_add_text(key, words.words[i]);
    key_add_number(key, count);
    key_add_text(key, zone);
}

static void take_gcp_half(struct skypilot_reader *r)
{
    struct feed_table *table = &r->table;
    struct batch *batch = table->batch;
    const char *type = feed_cell(table, INSTANCE);
    const struct instance *host = catalog_instance(&batch->names, "gcp", type);
    if (host) {
        BATCH_DEFER(batch, &r->hosts, half_of(r, *host));
    } else if (!type[0]) {
        struct half gpus = half_of(r, (struct instance){.instance = feed_cell(table, ACCELERATOR)});
        key_gpus(&batch->key, feed_cell(table, ACCELERATOR), strtod(feed_cell(table, COUNT), NULL),
                 gpus.zone);
        if (index_intern(&r->gpu_places, &batch->key, r->gpus.count) == r->gpus.count)
            BATCH_DEFER(batch, &r->gpus, gpus);
    } else if (strchr("ag", type[0]) && type[1] >= '2' && type[1] <= '9') {
        feed_report_unknown(batch, "gcp", type);
    }
}

/* Some clouds' rows have gigabytes there, and those are not believed. */
static double shown_gb(const char *info)
{
    const char *size = strstr(info, "SizeInMiB");
    double mib = size ? strtod(size + strcspn(size, "0123456789"), NULL) : 0;
    return mib > 1000 ? mib / 1024 : 0;
}

static void take_row(struct feed_table *table)
{
    struct skypilot_reader *r = (struct skypilot_reader *)table;
    struct described_machine described = {r->provider,
                                          feed_cell(table, INSTANCE),
                                          feed_cell(table, ACCELERATOR),
                                          feed_cell(table, COUNT),
                                          0,
                                          shown_gb(feed_cell(table, GPU_INFO))};
    struct instance machine;
    bool is_tpu = multicloud_is_tpu(described.accelerator);
    if (text_equal(r->provider, "gcp") && !is_tpu) {
        take_gcp_half(r);
    } else if (multicloud_machine(table->batch, described, &machine)) {
        struct half whole = half_of(r, machine);
        if (!is_tpu || whole.micros[0] != whole.micros[1]) /* equal ones are a placeholder */
            add_prices(r, &whole);
    }
}

static const char *accelerator_of(const struct instance *machine)
{
    if (text_starts_with(machine->instance, "a3-mega"))
        return "H100-MEGA";
    if (text_starts_with(machine->chip, "a100"))
        return text_equal(machine->chip, "a100-40") ? "A100" : "A100-80GB";
    return text_equal(machine->chip, "rtx-pro-6000") ? "RTXPRO6000" : machine->chip;
}

static void join_halves(struct skypilot_reader *r, struct half whole)
{
    struct batch *batch = r->table.batch;
    key_gpus(&batch->key, accelerator_of(&whole.machine), whole.machine.chips, whole.zone);
    size_t place = index_find(&r->gpu_places, &batch->key);
    if (place == INDEX_ABSENT)
        return;
    for (int i = 0; i < 2; i++) {
        int64_t gpus = r->gpus.items[place].micros[i];
        whole.micros[i] = whole.micros[i] == BLANK || gpus <= 0 ? BLANK : whole.micros[i] + gpus;
    }
    add_prices(r, &whole);
}

bool skypilot_read(struct batch *batch, struct input *input, struct error *err)
{
    static const char *const columns[] = {
        "AcceleratorName", "InstanceType",     "AcceleratorCount", "Price", "Region",
        "SpotPrice",       "AvailabilityZone", "GpuInfo",          NULL};
    struct skypilot_reader r = {
        .table = {.batch = batch, .columns = columns, .required = 5, .take = take_row}};
    bool ok = multicloud_provider(batch, &r.provider, err) && feed_read_table(&r.table, input, err);
    for (size_t i = 0; ok && i < r.hosts.count; i++)
        join_halves(&r, r.hosts.items[i]);
    free(r.hosts.items);
    free(r.gpus.items);
    index_free(&r.gpu_places);
    index_free(&r.own_prices);
    return ok;
}
