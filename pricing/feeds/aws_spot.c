/* AWS's spot price history, and its Spot Advisor. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/aws.h"

struct history_reader {
    struct feed_list list;
    struct date latest;
};

static int64_t seconds_of(const char *timestamp)
{
    int64_t seconds = feed_date(timestamp).day;
    const char *clock = strpbrk(timestamp, "T ");
    for (size_t i = 0; i < 3; i++)
        seconds = seconds * (i ? 60 : HOURS_PER_DAY) +
                  (clock && strlen(clock) > 8 ? strtol(clock + 1 + 3 * i, NULL, 10) % 100 : 0);
    return seconds;
}

/* A record is a change of price, so each zone's latest is what holds. */
static bool take_change(struct feed_list *list, const struct node *record, struct error *err)
{
    struct history_reader *r = (struct history_reader *)list;
    const char *zone = node_text(record, "AvailabilityZone");
    const char *time = node_text(record, "Timestamp");
    (void)err;
    if (!text_starts_with(node_text(record, "ProductDescription"), "Linux/UNIX"))
        return true;
    const struct instance *machine =
        feed_instance(list->batch, "aws", node_text(record, "InstanceType"));
    struct label region = aws_region_of_zone(zone);
    if (machine && (!zone[0] || !feed_date(time).day)) {
        feed_reject(list->batch, record->line, "%s: the record lacks its zone or its time",
                    machine->instance);
    } else if (machine) {
        r->latest.day = int_max(r->latest.day, feed_date(time).day);
        feed_add_hourly(list->batch, feed_offer(list->batch, machine, region.text, PURCHASE_SPOT),
                        (struct feed_amount){node_text(record, "SpotPrice"), "", record->line},
                        zone, seconds_of(time));
    }
    return true;
}

bool aws_read_spot_history(struct batch *batch, struct input *input, struct error *err)
{
    struct history_reader r = {.list = {.batch = batch,
                                        .key = "SpotPriceHistory",
                                        .next_key = "NextToken",
                                        .take = take_change}};
    bool ok = feed_read_list(&r.list, input, err);
    feed_note_latest(batch, r.latest);
    return ok;
}

/* From the label, "<5%", "5-10%" or ">20%", since the file's own `max` disagrees with it. */
static bool read_band(const struct node *ranges, const char *index, struct spot_band *out)
{
    FOR_EACH_NODE (range, ranges) {
        const char *label = node_text(range, "label");
        struct phrase words = phrase_of(label);
        double first = phrase_number(&words, 0) / 100;
        if (!text_equal(node_text(range, "index"), index))
            continue;
        out->band = label;
        out->low_share = label[0] == '<' ? 0 : first;
        out->high_share = label[0] == '<' ? first : phrase_number(&words, 1) / 100;
        if (label[0] == '>')
            out->high_share = NAN;
        return first >= 0 && first <= 1 &&
               !(out->high_share < out->low_share || out->high_share > 1);
    }
    return false;
}

struct advice_reader {
    struct json_reader reader;
    struct batch *batch;
};

static bool take_advice(struct json_reader *reader, const struct node *root, struct error *err)
{
    struct batch *batch = ((struct advice_reader *)reader)->batch;
    (void)err;
    FOR_EACH_NODE (region, node_at(root, "spot_advisor")) {
        FOR_EACH_NODE (type, node_at(region, "Linux")) {
            const struct instance *machine = feed_instance(batch, "aws", type->key);
            struct spot_band band = {.provider = "aws", .source = batch_file(batch)->source};
            if (machine && !read_band(node_at(root, "ranges"), node_text(type, "r"), &band)) {
                feed_reject(batch, type->line, "%s: its band is not among the ranges",
                            machine->instance);
            } else if (machine) {
                band.instance = machine->instance;
                band.region = batch_text(batch, region->key);
                band.band = batch_text(batch, band.band);
                batch_add_row(batch, PART_BANDS, &band, type->line);
            }
        }
    }
    return true;
}

bool aws_read_spot_advisor(struct batch *batch, struct input *input, struct error *err)
{
    static const struct json_route whole = {.take = take_advice};
    struct advice_reader r = {{&whole, 1}, batch};
    return json_stream(input, &r.reader, err);
}
