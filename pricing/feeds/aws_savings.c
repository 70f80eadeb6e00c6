/* AWS's Savings Plans offer file, as JSON or CSV. Its rates already hold any upfront payment. */
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/aws.h"

struct savings_rate {
    const char *operation;
    const char *usage_type; /* "USE2-BoxUsage:p5.48xlarge"; us-east-1 has no prefix */
    const char *region;
    struct feed_amount amount;
};

struct savings_plan {
    const char *sku;
    const char *words; /* that name its family and its payment option */
    const char *duration;
    const char *duration_unit;
};

/* An operation with a suffix is another system or licence. */
static bool begin_offer(struct batch *batch, struct savings_rate rate, struct offer *out)
{
    const char *box = strstr(rate.usage_type, "BoxUsage:");
    if (!text_equal(rate.operation, "RunInstances") || !box ||
        (box > rate.usage_type && box[-1] != '-'))
        return false;
    const struct instance *machine = feed_instance(batch, "aws", box + strlen("BoxUsage:"));
    struct label prefix =
        label_printf("%.*s", int_max(0, (int)(box - rate.usage_type) - 1), rate.usage_type);
    const char *billed = prefix.text[0] ? aws_region_billed_as(prefix.text) : "us-east-1";
    const char *code = rate.region[0] || !billed ? rate.region : billed;
    const char *region = machine ? aws_region(batch, code, prefix.text) : NULL;
    if (!region)
        return false;
    *out = feed_offer(batch, machine, batch_text(batch, region), PURCHASE_SAVINGS_PLAN);
    return feed_micros(batch, rate.amount, out, &out->hourly_micros);
}

/* "Partial" is at least half, and half is what AWS's price pages assume. */
static void end_offer(struct batch *batch, struct offer offer, struct savings_plan plan, long row)
{
    static const struct {
        const char *name;
        double prepay_share;
    } payments[] = {{"No Upfront", 0}, {"Partial Upfront", 0.5}, {"All Upfront", 1}};
    long duration = strtol(plan.duration, NULL, 10);
    bool is_instance = strstr(plan.words, "EC2Instance") || strstr(plan.words, "EC2 Instance");
    size_t i = 0;
    while (i < COUNT_OF(payments) && !strstr(plan.words, payments[i].name))
        i++;
    if (i == COUNT_OF(payments) || duration < 1 || duration > 10 ||
        !text_starts_with(plan.duration_unit, "year")) {
        feed_reject(batch, row, "plan '%.40s' does not give its term and its payment option",
                    plan.sku);
        return;
    }
    struct label variant =
        label_printf("%s, %s", is_instance ? "EC2 Instance" : "Compute", payments[i].name);
    offer.term_months = 12 * (int)duration;
    offer.variant = variant.text;
    offer.prepay_share = payments[i].prepay_share;
    feed_add(batch, &offer, "", 0, row);
}

enum {
    RATE,
    OPERATION,
    USAGE_TYPE,
    SKU,
    CURRENCY,
    REGION,
    PAYMENT,
    LEASE,
    LEASE_UNIT,
    FAMILY,
    DESCRIPTION
};

static void take_row(struct feed_table *table)
{
    struct savings_rate rate = {feed_cell(table, OPERATION), feed_cell(table, USAGE_TYPE),
                                feed_cell(table, REGION), feed_cell_amount(table, RATE)};
    struct offer offer;
    rate.amount.currency = feed_cell(table, CURRENCY);
    if (!begin_offer(table->batch, rate, &offer))
        return;
    struct buffer words = {0};
    buffer_printf(&words, "%s %s %s", feed_cell(table, FAMILY), feed_cell(table, PAYMENT),
                  feed_cell(table, DESCRIPTION));
    end_offer(table->batch, offer,
              (struct savings_plan){feed_cell(table, SKU), words.bytes, feed_cell(table, LEASE),
                                    feed_cell(table, LEASE_UNIT)},
              table->row->number);
    buffer_free(&words);
}

bool aws_read_savings_csv(struct batch *batch, struct input *input, struct error *err)
{
    static const char *const columns[] = {"DiscountedRate",
                                          "DiscountedOperation",
                                          "DiscountedUsageType",
                                          "SKU",
                                          "Currency",
                                          "DiscountedRegionCode",
                                          "PurchaseOption",
                                          "LeaseContractLength",
                                          "LeaseContractLengthUnit",
                                          "Product Family",
                                          "Description",
                                          NULL};
    struct feed_table table = {.batch = batch, .columns = columns, .required = 3, .take = take_row};
    return feed_read_table(&table, input, err);
}

/* A plan's rates are too many to build at once, and its other keys may follow them. */
struct json_plans {
    struct json_reader reader;
    struct batch *batch;
    LIST_OF(savings_plan) products;
    struct index product_places; /* by SKU */
    LIST_OF(batch_offer) rates;  /* of the plan that is open */
    struct savings_plan open;
};

static bool take_product(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct json_plans *r = (struct json_plans *)reader;
    struct savings_plan plan = {
        .sku = batch_text(r->batch, node_text(node, "sku")),
        .words = arena_printf(&r->batch->arena, "%s %s", node_text(node, "productFamily"),
                              node_text(node, "attributes/purchaseOption"))};
    (void)err;
    key_reset(&r->batch->key);
    key_add_text(&r->batch->key, plan.sku);
    index_intern(&r->product_places, &r->batch->key, r->products.count);
    BATCH_DEFER(r->batch, &r->products, plan);
    return true;
}

static bool take_rate(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct json_plans *r = (struct json_plans *)reader;
    struct savings_rate rate = {node_text(node, "discountedOperation"),
                                node_text(node, "discountedUsageType"),
                                node_text(node, "discountedRegionCode"),
                                {node_text(node, "discountedRate/price"),
                                 node_text(node, "discountedRate/currency"), node->line}};
    struct batch_offer entry = {.at.row = node->line};
    (void)err;
    if (begin_offer(r->batch, rate, &entry.offer))
        BATCH_DEFER(r->batch, &r->rates, entry);
    return true;
}

static bool take_detail(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct json_plans *r = (struct json_plans *)reader;
    (void)err;
    if (text_equal(node->key, "publicationDate")) {
        batch_file(r->batch)->own_date = feed_date(node->text);
    } else if (node->kind == NODE_OBJECT) {
        r->open.duration = batch_text(r->batch, node_text(node, "duration"));
        r->open.duration_unit = batch_text(r->batch, node_text(node, "unit"));
    } else {
        *(text_equal(node->key, "sku") ? &r->open.sku : &r->open.words) =
            batch_text(r->batch, node->text);
    }
    return true;
}

static bool end_plan(struct json_reader *reader, const struct node *end, struct error *err)
{
    struct json_plans *r = (struct json_plans *)reader;
    (void)err;
    key_reset(&r->batch->key);
    key_add_text(&r->batch->key, r->open.sku);
    size_t place = index_find(&r->product_places, &r->batch->key);
    if (r->rates.count && place != INDEX_ABSENT)
        r->open.words = arena_printf(&r->batch->arena, "%.200s %.200s",
                                     r->products.items[place].words, r->open.words);
    for (size_t i = 0; i < r->rates.count; i++)
        end_offer(r->batch, r->rates.items[i].offer, r->open, end->line);
    r->rates.count = 0;
    r->open = (struct savings_plan){"", "", "", ""};
    return true;
}

bool aws_read_savings_json(struct batch *batch, struct input *input, struct error *err)
{
    static const struct json_route routes[] = {
        {{"publicationDate"}, take_detail},
        {{"products", "*"}, take_product},
        {{"terms", "savingsPlan", "*", "sku"}, take_detail},
        {{"terms", "savingsPlan", "*", "description"}, take_detail},
        {{"terms", "savingsPlan", "*", "leaseContractLength"}, take_detail},
        {{"terms", "savingsPlan", "*", "rates", "*"}, take_rate},
        {{"terms", "savingsPlan", "*"}, end_plan, .at_close = true},
    };
    struct json_plans r = {
        .reader = {routes, COUNT_OF(routes)}, .batch = batch, .open = {"", "", "", ""}};
    bool ok = json_stream(input, &r.reader, err);
    free(r.products.items);
    free(r.rates.items);
    index_free(&r.product_places);
    return ok;
}
