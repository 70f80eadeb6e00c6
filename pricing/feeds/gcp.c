/* A SKU's description says which part it prices: a GPU, a core, a GiB of memory or local SSD.
 * Reading keeps each part's price by region and kind of purchase, and gcp_finish adds up the
 * parts of every machine that the catalog knows. */
#include "pricing/feeds/gcp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pricing/batch/exchange.h"

static const struct gcp_series all_series[] = {
    {"a2-highgpu-", "a100", "a2", 0},
    {"a2-megagpu-", "a100", "a2", 0},
    {"a2-ultragpu-", "a100 80 gb", "a2", 375},
    {"a3-highgpu-", "h100 80 gb", "a3", 750},
    {"a3-megagpu-", "h100 80 gb plus|h100 80 gb mega|h100 mega 80 gb", "a3plus", 750},
    {"a3-ultragpu-", "h200 141 gb", "a3ultra", 1500},
    {"a4-highgpu-", "a4 b200 1 slice", NULL, 0},
    {"g2-standard-", "l4", "g2", 0},
};

const struct gcp_series *gcp_series_of(const char *instance)
{
    for (size_t i = 0; i < COUNT_OF(all_series); i++)
        if (text_starts_with(instance, all_series[i].prefix))
            return &all_series[i];
    return NULL;
}

/* What is left once the way of buying and the place are taken out. */
static struct phrase subject_of(struct phrase words)
{
    for (int i = 0; i < words.count; i++)
        if (text_equal(words.words[i], "in"))
            words.count = i;
    phrase_take(&words,
                "commitment v1|attached to spot preemptible vms|attached to preemptible vms|"
                "spot preemptible|preemptible|running|nvidia|tesla|instance");
    return words;
}

struct gcp_sku gcp_classify(const char *description)
{
    struct phrase whole = phrase_of(description);
    if (phrase_has(&whole,
                   "dws|calendar|reserved|sole tenancy|custom|premium|workstation|licensing"))
        return (struct gcp_sku){GCP_NONE};
    struct phrase words = subject_of(whole);
    if (phrase_is(&words, "ssd backed local storage|local ssd"))
        return (struct gcp_sku){GCP_SSD};
    enum gcp_part part = phrase_take(&words, "gpu") ? GCP_GPU : GCP_NONE;
    if (!part && phrase_take(&words, "core|cpu"))
        part = GCP_CORE;
    if (!part && phrase_take(&words, "ram"))
        part = GCP_RAM;
    for (size_t i = 0; part && i < COUNT_OF(all_series); i++) {
        const char *name = part == GCP_GPU ? all_series[i].gpu : all_series[i].host;
        if (name && phrase_is(&words, name))
            return (struct gcp_sku){part, label_printf("%s", name)};
    }
    struct gcp_sku other = {part == GCP_GPU || text_starts_with(description, "Tpu")
                                ? GCP_UNKNOWN_ACCELERATOR
                                : GCP_NONE};
    for (int i = 0; other.part && i < words.count; i++)
        other.name = label_printf("%s%s%s", other.name.text, i ? "-" : "", words.words[i]);
    return other;
}

static const struct usage {
    const char *type;
    enum purchase_kind purchase;
    int term_months;
} usages[] = {{"OnDemand", PURCHASE_ON_DEMAND, BLANK},
              {"Preemptible", PURCHASE_SPOT, BLANK},
              {"Commit1Yr", PURCHASE_RESERVED, 12},
              {"Commit3Yr", PURCHASE_RESERVED, 36}};

struct part_price {
    struct gcp_sku sku;
    const struct usage *usage;
    const char *region;
    double usd_per_hour; /* for one GPU, core or GiB */
    struct currency currency;
    double usd_rate;
    size_t file;
    long row;
};

struct gcp_parts {
    LIST_OF(part_price) prices;
    struct index places;
};

void gcp_parts_free(struct gcp_parts *parts)
{
    if (!parts)
        return;
    free(parts->prices.items);
    index_free(&parts->places);
    free(parts);
}

static void key_part(struct key *key, enum gcp_part part, const char *name,
                     const struct part_price *at)
{
    key_reset(key);
    key_add_number(key, part);
    key_add_text(key, name);
    key_add_text(key, at->usage->type);
    key_add_text(key, at->region);
}

/* The first tier that is not free. `units` is a string. */
static bool read_rate(struct batch *batch, const struct node *sku, struct part_price *out)
{
    static const char *const units[] = {
        [GCP_GPU] = "h", [GCP_CORE] = "h", [GCP_RAM] = "GiBy.h", [GCP_SSD] = "GiBy.mo"};
    const struct node *info = node_at(sku, "pricingInfo")->child;
    const struct node *expression = node_at(info ? info : sku, "pricingExpression");
    struct error err;
    FOR_EACH_NODE (tier, node_at(expression, "tieredRates")) {
        double price = strtod(node_text(tier, "unitPrice/units"), NULL) +
                       strtod(node_text(tier, "unitPrice/nanos"), NULL) / 1e9;
        if (price == 0)
            continue;
        text_copy(out->currency.code, sizeof out->currency.code,
                  node_text(tier, "unitPrice/currencyCode"));
        bool ok = (text_equal(node_text(expression, "usageUnit"), units[out->sku.part]) ||
                   error_set(&err, "its unit is not %s", units[out->sku.part])) &&
                  exchange_rate(batch, out->currency, &out->usd_rate, &err) &&
                  ((price > 0 && price * out->usd_rate < 1e4) ||
                   error_set(&err, "its price makes no sense"));
        if (!ok)
            feed_reject(batch, sku->line, "%.80s: %s", node_text(sku, "description"), err.cause);
        out->usd_per_hour =
            price * out->usd_rate / (out->sku.part == GCP_SSD ? HOURS_PER_MEAN_MONTH : 1);
        return ok;
    }
    return false;
}

static bool take_sku(struct feed_list *list, const struct node *sku, struct error *err)
{
    struct batch *batch = list->batch;
    const char *service = node_text(sku, "category/serviceDisplayName");
    struct part_price price = {.file = batch->files.count - 1, .row = sku->line};
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        if (text_equal(usages[i].type, node_text(sku, "category/usageType")))
            price.usage = &usages[i];
    if (!price.usage || (service[0] && !text_equal(service, "Compute Engine")))
        return true;
    price.sku = gcp_classify(node_text(sku, "description"));
    if (price.sku.part == GCP_UNKNOWN_ACCELERATOR)
        feed_report_unknown(batch, "gcp", price.sku.name.text);
    if (!price.sku.part || price.sku.part == GCP_UNKNOWN_ACCELERATOR ||
        !read_rate(batch, sku, &price))
        return true;
    struct gcp_parts *parts = batch->gcp;
    FOR_EACH_NODE (region, node_at(sku, "serviceRegions")) {
        if (!batch_check_size(batch, err))
            return false;
        price.region = batch_text(batch, region->text);
        key_part(&batch->key, price.sku.part, price.sku.name.text, &price);
        size_t place = index_intern(&parts->places, &batch->key, parts->prices.count);
        if (place == parts->prices.count)
            BATCH_DEFER(batch, &parts->prices, price);
        else if (batch_date(batch, &batch->files.items[price.file]).day >=
                 batch_date(batch, &batch->files.items[parts->prices.items[place].file]).day)
            parts->prices.items[place] = price;
    }
    return true;
}

bool gcp_read(struct batch *batch, struct input *input, struct error *err)
{
    struct feed_list list = {
        .batch = batch, .key = "skus", .next_key = "nextPageToken", .take = take_sku};
    if (!batch->gcp)
        batch->gcp = alloc_zeroed(1, sizeof *batch->gcp);
    return feed_read_list(&list, input, err);
}

/* NAN if the part has no price in the GPU's region on the same terms. */
static double part_usd(struct batch *batch, const struct part_price *gpu, enum gcp_part part,
                       const char *name, double quantity)
{
    if (quantity == 0)
        return 0;
    key_part(&batch->key, part, name, gpu);
    size_t place = index_find(&batch->gcp->places, &batch->key);
    return place == INDEX_ABSENT || quantity < 0
               ? (double)NAN
               : quantity * batch->gcp->prices.items[place].usd_per_hour;
}

static void add_machine(struct batch *batch, const struct part_price *gpu,
                        const struct instance *machine, const struct gcp_series *series)
{
    double usd = machine->chips * gpu->usd_per_hour;
    int ssd_gib =
        text_ends_with(machine->instance, "-nolssd") ? 0 : machine->chips * series->ssd_gib_per_gpu;
    if (series->host)
        usd += part_usd(batch, gpu, GCP_CORE, series->host, machine->vcpus) +
               part_usd(batch, gpu, GCP_RAM, series->host, machine->ram_gib) +
               part_usd(batch, gpu, GCP_SSD, "", ssd_gib);
    if (!(usd < 1e5)) {
        batch_note_once(batch,
                        "gcp %s*: in some regions its cores, memory or local SSD have no price "
                        "in these files, so the machine has none",
                        series->prefix);
        return;
    }
    struct offer offer = feed_offer(batch, machine, gpu->region, gpu->usage->purchase);
    offer.term_months = gpu->usage->term_months;
    offer.hourly_micros = money_from_usd(usd);
    offer.source = batch->files.items[gpu->file].source;
    if (!exchange_is_usd(gpu->currency)) {
        offer.original_currency = batch_text(batch, gpu->currency.code);
        offer.usd_rate = gpu->usd_rate;
    }
    batch_add_offer(batch, &offer, gpu->row);
    batch->offers.items[batch->offers.count - 1].at.file = gpu->file;
}

bool gcp_finish(struct batch *batch, struct error *err)
{
    const struct catalog *names = &batch->names;
    for (size_t m = 0; batch->gcp && m < names->instances.count; m++) {
        const struct instance *machine = &names->instances.items[m];
        const struct gcp_series *series = gcp_series_of(machine->instance);
        if (!series || catalog_instance(names, "gcp", machine->instance) != machine)
            continue;
        for (size_t i = 0; i < batch->gcp->prices.count; i++) {
            const struct part_price *gpu = &batch->gcp->prices.items[i];
            if (gpu->sku.part == GCP_GPU && text_equal(gpu->sku.name.text, series->gpu))
                add_machine(batch, gpu, machine, series);
            if (!batch_check_size(batch, err))
                return false;
        }
    }
    return true;
}
