/* gpuhunt's catalog of one provider. */
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/multicloud.h"

enum { INSTANCE, LOCATION, PRICE, COUNT, ACCELERATOR, SPOT, MEMORY, FLAGS, DATA };

struct gpuhunt_reader {
    struct feed_table table;
    const char *provider;
};

static void take_row(struct feed_table *table)
{
    const char *provider = ((struct gpuhunt_reader *)table)->provider;
    const char *location = feed_cell(table, LOCATION);
    struct phrase data = phrase_of(feed_cell(table, DATA));
    struct instance machine;
    /* RunPod's own data centres have codes such as EU-SE-1. Its community's have only a country. */
    bool is_community = text_equal(provider, "runpod") && location[0] && !strchr(location, '-');
    struct label name =
        label_printf("%s%s", is_community ? "community-" : "", feed_cell(table, INSTANCE));
    if (phrase_has(&data, "is dws calendar mode true") || strstr(feed_cell(table, FLAGS), "dws") ||
        !multicloud_machine(table->batch,
                            (struct described_machine){
                                provider, name.text, feed_cell(table, ACCELERATOR),
                                feed_cell(table, COUNT), strtod(feed_cell(table, MEMORY), NULL)},
                            &machine))
        return;
    enum answer is_spot = answer_parse(feed_cell(table, SPOT));
    bool is_zone = text_equal(provider, "gcp") && strchr(location, '-') != strrchr(location, '-');
    struct label region = label_printf(
        "%.*s", (int)(is_zone ? (size_t)(strrchr(location, '-') - location) : strlen(location)),
        location);
    if (is_spot == ANSWER_BLANK)
        feed_reject(table->batch, table->row->number, "spot: '%.20s' is not True or False",
                    feed_cell(table, SPOT));
    else
        feed_add_hourly(table->batch,
                        feed_offer(table->batch, &machine, region.text,
                                   is_spot ? PURCHASE_SPOT : PURCHASE_ON_DEMAND),
                        feed_cell_amount(table, PRICE), is_zone ? location : "", 0);
}

bool gpuhunt_read(struct batch *batch, struct input *input, struct error *err)
{
    static const char *const columns[] = {"instance_name", "location", "price",      "gpu_count",
                                          "gpu_name",      "spot",     "gpu_memory", "flags",
                                          "provider_data", NULL};
    struct gpuhunt_reader r = {
        .table = {.batch = batch, .columns = columns, .required = 6, .take = take_row}};
    return multicloud_provider(batch, &r.provider, err) && feed_read_table(&r.table, input, err);
}
