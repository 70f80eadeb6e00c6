/* `aws ec2 describe-capacity-block-offerings`. A fee is for all instances and the whole block. */
#include <stdlib.h>

#include "pricing/feeds/aws.h"

struct offerings_reader {
    struct feed_list list;
    struct date latest;
};

static long whole_at(const struct node *node, const char *key)
{
    long value = strtol(node_text(node, key), NULL, 10);
    return value > 0 && value < 1000000 ? value : 0;
}

static bool take_offering(struct feed_list *list, const struct node *offering, struct error *err)
{
    struct offerings_reader *r = (struct offerings_reader *)list;
    struct batch *batch = list->batch;
    bool is_ultra = node_text(offering, "UltraserverType")[0] != '\0';
    const char *type = node_text(offering, is_ultra ? "UltraserverType" : "InstanceType");
    long count = whole_at(offering, is_ultra ? "UltraserverCount" : "InstanceCount");
    long hours = whole_at(offering, "CapacityBlockDurationHours");
    long minutes = 60 * hours + whole_at(offering, "CapacityBlockDurationMinutes");
    struct label region = aws_region_of_zone(node_text(offering, "AvailabilityZone"));
    type = type[0] ? type : batch->options->instance;
    count = count ? count : batch->options->count;
    if (!type || !count)
        return error_at(err, batch_file(batch)->name, offering->line,
                        "the offering does not say which instances its fee is for, or how many; "
                        "give --instance TYPE --count N");
    const struct instance *machine = catalog_instance(&batch->names, "aws", type);
    if (!machine) {
        feed_report_unknown(batch, "aws", type);
    } else if (!minutes || !region.text[0]) {
        feed_reject(batch, offering->line, "%s: the offering lacks its duration or its zone", type);
    } else {
        struct offer offer = feed_offer(batch, machine, region.text, PURCHASE_CAPACITY_BLOCK);
        struct label variant = label_printf("%ld-hour block", hours);
        offer.variant = variant.text;
        r->latest.day = int_max(r->latest.day, feed_date(node_text(offering, "StartDate")).day);
        feed_add_hourly(batch, offer,
                        (struct feed_amount){node_text(offering, "UpfrontFee"),
                                             node_text(offering, "CurrencyCode"), offering->line,
                                             60, count * minutes},
                        "", 0);
    }
    return true;
}

bool aws_read_block_offerings(struct batch *batch, struct input *input, struct error *err)
{
    struct offerings_reader r = {.list = {.batch = batch,
                                          .key = "CapacityBlockOfferings",
                                          .next_key = "NextToken",
                                          .take = take_offering}};
    bool ok = feed_read_list(&r.list, input, err);
    feed_note_latest(batch, r.latest);
    return ok;
}
