/* The daily file of gpurentalprices.com, which reads the neoclouds' price pages. It is under
 * CC BY 4.0, so its name and licence are in the source of every price.
 *
 * An entry is a seller's lowest price for one GPU, with no machine and no region. To supersede a
 * price on file it must name the same product, so it takes the seller's own machine and regions
 * from the catalog. Where there is none, it is a machine of the smallest size that is sold. */
#include <stdlib.h>
#include <string.h>

#include "pricing/batch/names.h"
#include "pricing/feeds/feed.h"

enum { BOARD_CHIPS = 8, MAX_MACHINE_CHIPS = 72 };

/* A serverless price buys no machine, so it has no row. */
static const struct kind {
    const char *name;
    enum purchase_kind purchase;
    const char *prefix; /* of the instance's name */
} kinds[] = {{"on-demand", PURCHASE_ON_DEMAND, ""},
             {"spot", PURCHASE_SPOT, ""},
             {"secure", PURCHASE_ON_DEMAND, "secure-"},
             {"community", PURCHASE_ON_DEMAND, "community-"}};

/* The feed's names that are not the catalog's. A suffix sets a card apart from the seller's boards
 * of the same chip. */
static const struct gpu {
    const char *name;
    const char *chip;
    const char *suffix;
} gpus[] = {{"h100-sxm", "h100", ""},
            {"a100", "a100-80", ""},
            {"a100-sxm-80", "a100-80", ""},
            {"a100-sxm-40", "a100-40", ""},
            {"a100-pcie-80", "a100-80", "-pcie"},
            {"a100-pcie-40", "a100-40", "-pcie"},
            {"v100-sxm2", "v100", ""},
            {"v100-pcie", "v100", "-pcie"},
            {"rtx-pro-6000-server", "rtx-pro-6000", ""}};

struct entry {
    const struct node *item;
    const char *seller;
    const struct kind *kind;
    struct gpu gpu;
    int min_chips; /* 0 if it gives none */
    struct date as_of;
};

static const struct kind *kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(kinds[i].name, name))
            return &kinds[i];
    return NULL;
}

static struct gpu gpu_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(gpus); i++)
        if (text_equal(gpus[i].name, name))
            return gpus[i];
    return (struct gpu){name, name, ""};
}

/* Of the seller's machines that are rented by the hour, the one of the entry's size, or else the
 * largest, which has the lowest price for a GPU. NULL if there is none. */
static const struct instance *sellers_machine(const struct catalog *known,
                                              const struct entry *entry)
{
    const struct instance *best = NULL;
    for (size_t i = 0; !entry->gpu.suffix[0] && i < known->offers.count; i++) {
        const struct offer *offer = &known->offers.items[i];
        const struct instance *machine = offer->facts.instance;
        if (!machine || offer->origin > ORIGIN_FEED ||
            !text_equal(offer->provider, entry->seller) ||
            !(offer_is_on_demand(offer) || offer_is_spot(offer)) ||
            !text_equal(machine->chip, entry->gpu.chip) ||
            !text_starts_with(machine->instance, entry->kind->prefix))
            continue;
        if (machine->chips == entry->min_chips)
            return machine;
        best = !best || machine->chips > best->chips ? machine : best;
    }
    return best;
}

/* An entry that names the board outranks one that names only the chip. */
static void add_price(struct batch *batch, const struct entry *entry,
                      const struct instance *machine, const char *region)
{
    struct offer offer = feed_offer(batch, machine, region, entry->kind->purchase);
    offer.as_of = entry->as_of;
    feed_add_hourly(batch, offer,
                    (struct feed_amount){node_text(entry->item, "usd_hr"), "", entry->item->line,
                                         machine->chips},
                    "", strstr(entry->gpu.name, "sxm") != NULL);
}

static void add_in_regions(struct batch *batch, const struct entry *entry,
                           const struct instance *machine)
{
    size_t bad_rows = batch->bad_rows.count;
    bool is_on_file = false;
    for (size_t i = 0; i < batch->known->offers.count && batch->bad_rows.count == bad_rows; i++) {
        const struct offer *offer = &batch->known->offers.items[i];
        if (offer->facts.instance == machine && offer->origin <= ORIGIN_FEED &&
            offer->purchase == entry->kind->purchase) {
            add_price(batch, entry, machine, offer->region);
            is_on_file = true;
        }
    }
    if (!is_on_file)
        add_price(batch, entry, machine, "global");
}

static void add_entry(struct batch *batch, const struct entry *entry)
{
    const struct chip *chip = catalog_chip(&batch->names, entry->gpu.chip);
    if (!chip || !names_memory_agrees(chip, strtod(node_text(entry->item, "vram_gb"), NULL))) {
        feed_report_unknown(batch, "gpurentalprices.com", entry->gpu.name);
        return;
    }
    const struct instance *machine = sellers_machine(batch->known, entry);
    if (machine) {
        add_in_regions(batch, entry, machine);
        return;
    }
    /* Several sellers' plain "h100" is the slower PCIe card. */
    if (text_equal(entry->gpu.name, "h100") && entry->min_chips < BOARD_CHIPS) {
        feed_report_unknown(batch, entry->seller, "h100 (SXM or PCIe)");
        return;
    }
    int chips = int_max(1, entry->min_chips);
    struct label name =
        label_printf("%s%dx-%s%s", entry->kind->prefix, chips, chip->id, entry->gpu.suffix);
    add_price(batch, entry, &(struct instance){entry->seller, name.text, chip->id, chips},
              "global");
}

static bool take_item(struct feed_list *list, const struct node *item, struct error *err)
{
    /* The feed gives these no region, and for Google only the GPU's part of the price. */
    static const char *const with_own_feeds[] = {"aws", "azure", "gcp", "oci", NULL};
    struct batch *batch = list->batch;
    double min_chips = strtod(node_text(item, "min_gpus"), NULL);
    struct entry entry = {
        .item = item,
        .seller = names_provider(&batch->names, batch_text(batch, node_text(item, "provider"))),
        .kind = kind_named(node_text(item, "kind")),
        .gpu = gpu_named(node_text(item, "gpu")),
        .as_of = feed_date(node_text(item, "fetched_at"))};
    (void)err;
    if (!entry.kind || text_choice(with_own_feeds, entry.seller) >= 0)
        return true;
    if (!entry.seller[0] || !entry.gpu.name[0])
        feed_reject(batch, item->line, "an offer needs a provider and a gpu");
    else if (!entry.as_of
                  .day) /* a failed fetch is carried forward, so the file's date will not do */
        feed_reject(batch, item->line, "fetched_at: '%.40s' is not a date",
                    node_text(item, "fetched_at"));
    else if (!(min_chips >= 0 && min_chips <= MAX_MACHINE_CHIPS) || min_chips != (int)min_chips)
        feed_reject(batch, item->line, "min_gpus: '%.40s' is not a whole number up to %d",
                    node_text(item, "min_gpus"), MAX_MACHINE_CHIPS);
    else {
        entry.min_chips = (int)min_chips;
        add_entry(batch, &entry);
    }
    return true;
}

bool gpurentalprices_read(struct batch *batch, struct input *input, struct error *err)
{
    struct feed_list list = {
        .batch = batch, .key = "offers", .next_key = "next", .take = take_item};
    return feed_read_list(&list, input, err);
}
