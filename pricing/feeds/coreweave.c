/* The table on CoreWeave's price page, saved as CSV. An "NVL72" row is one node of four GPUs. */
#include <stdlib.h>

#include "pricing/batch/names.h"
#include "pricing/feeds/feed.h"

enum { MODEL, COUNT, ON_DEMAND, SPOT, MEMORY, REGION };

/* A footnote's mark may have run into the count, as in "41". */
static struct instance machine_of(const struct catalog *names, const struct chip *chip,
                                  const char *count, struct label *made_up)
{
    int chips = (int)(strtol(count, NULL, 10) % 10000);
    for (size_t i = names->instances.count; i-- > 0;) {
        const struct instance *known = &names->instances.items[i];
        if (text_equal(known->provider, "coreweave") && text_equal(known->chip, chip->id) &&
            (known->chips == chips || known->chips == chips / 10))
            return *known;
    }
    *made_up = label_printf("%dx-%s", chips, chip->id);
    return (struct instance){"coreweave", made_up->text, chip->id, chips};
}

static const char *region_of(const struct feed_table *table)
{
    const char *region = feed_cell(table, REGION);
    region = region[0] ? region : table->batch->options->region;
    if (!region)
        batch_note_once(table->batch,
                        "%s: it names no region, and is taken as North America's; "
                        "--region europe changes that",
                        batch_file(table->batch)->name);
    if (!region || text_same_name(region, "north-america"))
        return "north-america";
    return text_same_name(region, "europe") ? "europe" : region;
}

static void take_row(struct feed_table *table)
{
    struct batch *batch = table->batch;
    struct chip_reading reading;
    struct error err;
    struct label name;
    if (!names_chip(&batch->names, feed_cell(table, MODEL), strtod(feed_cell(table, MEMORY), NULL),
                    &reading, &err)) {
        feed_report_unknown(batch, "coreweave", feed_cell(table, MODEL));
        return;
    }
    struct instance machine =
        machine_of(&batch->names, reading.chip, feed_cell(table, COUNT), &name);
    if (machine.chips < 1) {
        feed_reject(batch, table->row->number, "'%.20s' is not a count of GPUs",
                    feed_cell(table, COUNT));
        return;
    }
    for (size_t column = ON_DEMAND; column <= SPOT; column++)
        feed_add_hourly(batch,
                        feed_offer(batch, &machine, region_of(table),
                                   column == SPOT ? PURCHASE_SPOT : PURCHASE_ON_DEMAND),
                        feed_cell_amount(table, column), "", 0);
}

bool coreweave_read(struct batch *batch, struct input *input, struct error *err)
{
    static const char *const columns[] = {"GPU Model",
                                          "GPU Count",
                                          "On-Demand Price (Per Hour)",
                                          "Spot Price (Per Hour)",
                                          "VRAM (GB)",
                                          "Region",
                                          NULL};
    struct feed_table table = {.batch = batch, .columns = columns, .required = 3, .take = take_row};
    return feed_read_table(&table, input, err);
}
