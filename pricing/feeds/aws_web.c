/* The files behind AWS's price pages, and the table on its Capacity Blocks page as JSON. */
#include "pricing/feeds/aws.h"

struct web_reader {
    struct json_reader reader;
    struct batch *batch;
    struct label currency;
};

static bool take_manifest(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct web_reader *r = (struct web_reader *)reader;
    struct date published = feed_date(node_text(node, "hawkFilePublicationDate"));
    (void)err;
    batch_file(r->batch)->own_date =
        published.day ? published : feed_date(node_text(node, "last_updated"));
    r->currency = label_printf("%s", node_text(node, "currencyCode"));
    return true;
}

static bool is_or_blank(const struct node *node, const char *key, const char *wanted)
{
    FOR_EACH_NODE (member, node) {
        if (text_equal(member->key, key))
            return text_equal(member->text, wanted);
    }
    return true;
}

static bool take_on_demand(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct web_reader *r = (struct web_reader *)reader;
    (void)err;
    if (!is_or_blank(node, "Operating System", "Linux") ||
        !is_or_blank(node, "Pre Installed S/W", "NA"))
        return true;
    const struct instance *machine =
        feed_instance(r->batch, "aws", node_text(node, "Instance Type"));
    const char *region = machine ? aws_region(r->batch, "", reader->keys[1].text) : NULL;
    if (region)
        feed_add_hourly(
            r->batch, feed_offer(r->batch, machine, region, PURCHASE_ON_DEMAND),
            (struct feed_amount){node_text(node, "price"), r->currency.text, node->line}, "", 0);
    return true;
}

static void take_spot_size(struct batch *batch, const char *region, const struct node *size)
{
    const struct instance *machine = feed_instance(batch, "aws", node_text(size, "size"));
    FOR_EACH_NODE (column, node_at(size, "valueColumns")) {
        if (machine && text_equal(node_text(column, "name"), "linux"))
            feed_add_hourly(batch, feed_offer(batch, machine, region, PURCHASE_SPOT),
                            (struct feed_amount){node_text(column, "prices/USD"), "", size->line},
                            "", 0);
    }
}

static bool take_spot_region(struct json_reader *reader, const struct node *node, struct error *err)
{
    (void)err;
    FOR_EACH_NODE (family, node_at(node, "instanceTypes")) {
        FOR_EACH_NODE (size, node_at(family, "sizes"))
            take_spot_size(((struct web_reader *)reader)->batch, node_text(node, "region"), size);
    }
    return true;
}

static bool take_block_rates(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct batch *batch = ((struct web_reader *)reader)->batch;
    const struct instance *machine = feed_instance(batch, "aws", node->key);
    (void)err;
    FOR_EACH_NODE (rate, node_at(node, "pricing")) {
        const char *region =
            machine ? aws_region(batch, node_text(rate, "region_code"), node_text(rate, "region"))
                    : NULL;
        if (region)
            feed_add_hourly(
                batch, feed_offer(batch, machine, region, PURCHASE_CAPACITY_BLOCK),
                (struct feed_amount){node_text(rate, "hourly_rate_usd"), "", rate->line}, "", 0);
    }
    return true;
}

/* The three share no path, so one table serves them all. */
bool aws_read_web_file(struct batch *batch, struct input *input, struct error *err)
{
    static const struct json_route routes[] = {
        {{"manifest"}, take_manifest},
        {{"regions", "*", "*"}, take_on_demand},
        {{"config", "regions", "*"}, take_spot_region},
        {{"metadata"}, take_manifest},
        {{"instance_types", "*"}, take_block_rates},
    };
    struct web_reader r = {.reader = {routes, COUNT_OF(routes)}, .batch = batch};
    return json_stream(input, &r.reader, err);
}
