/* AWS's price list for EC2: the bulk offer file as JSON or CSV, and `aws pricing get-products`.
 *
 * A product says what a SKU is, and its terms what it costs. In the bulk JSON all products come
 * first, so each SKU of interest is remembered in 16 bytes, and other terms are skipped unbuilt. */
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/aws.h"

enum attribute {
    TYPE,
    SYSTEM,
    TENANCY,
    STATUS,
    SOFTWARE,
    MARKET,
    LICENCE,
    PLACE_TYPE,
    CODE,
    LOCATION,
    ATTRIBUTES
};

/* One of a price's dimensions. */
enum { TERM = ATTRIBUTES, UNIT, PRICE, CURRENCY, LEASE, CLASS, PAYMENT };

struct product {
    const struct instance *machine; /* NULL if it is of no interest */
    const char *region;
};

static bool is_or_blank(const char *text, const char *wanted)
{
    return !text[0] || text_equal(text, wanted);
}

/* Plain Linux on shared hosts. A capacity block's twin passes all but `MARKET`, at a price of 0. */
static struct product product_of(struct batch *batch, const char *const a[ATTRIBUTES])
{
    struct product product = {0};
    if (text_equal(a[SYSTEM], "Linux") && text_equal(a[TENANCY], "Shared") &&
        is_or_blank(a[STATUS], "Used") && is_or_blank(a[SOFTWARE], "NA") &&
        is_or_blank(a[MARKET], "OnDemand") && is_or_blank(a[LICENCE], "No License required") &&
        !strstr(a[PLACE_TYPE], "Outposts"))
        product.machine = feed_instance(batch, "aws", a[TYPE]);
    if (product.machine && !(product.region = aws_region(batch, a[CODE], a[LOCATION])))
        product.machine = NULL;
    return product;
}

static struct product product_in(struct batch *batch, const struct node *node)
{
    static const char *const keys[ATTRIBUTES] = {
        "instanceType", "operatingSystem", "tenancy",      "capacitystatus", "preInstalledSw",
        "marketoption", "licenseModel",    "locationType", "regionCode",     "location"};
    const struct node *attributes = node_at(node, "attributes");
    const char *values[ATTRIBUTES];
    for (int i = 0; i < ATTRIBUTES; i++)
        values[i] = node_text(attributes, keys[i]);
    return product_of(batch, values);
}

static struct label variant_of(const char *offering_class, const char *payment)
{
    return label_printf("%s%s%s", offering_class, offering_class[0] && payment[0] ? ", " : "",
                        payment);
}

/* `lease` is "1yr" or "3yr". False for a kind of term that is not a price of machines. */
static bool begin_offer(struct batch *batch, struct product product, const char *kind,
                        const char *lease, long row, struct offer *out)
{
    bool is_reserved = text_equal(kind, "Reserved");
    *out = feed_offer(batch, product.machine, product.region,
                      is_reserved ? PURCHASE_RESERVED : PURCHASE_ON_DEMAND);
    if (!is_reserved)
        return text_equal(kind, "OnDemand");
    out->term_months = 12 * (lease[0] - '0');
    if (lease[0] >= '1' && lease[0] <= '9' && text_same_name(lease + 1, "yr"))
        return true;
    feed_reject(batch, row, "%s: '%.20s' is not a length of lease", out->instance, lease);
    return false;
}

static void take_dimension(struct batch *batch, struct offer *offer, const char *unit,
                           struct feed_amount amount)
{
    if (text_equal(unit, "Quantity") && offer->purchase == PURCHASE_RESERVED)
        feed_micros(batch, amount, offer, &offer->upfront_micros);
    else if (text_starts_with(unit, "Hr") || text_starts_with(unit, "Hour"))
        feed_micros(batch, amount, offer, &offer->hourly_micros);
}

static void end_offer(struct batch *batch, struct offer *offer, long row)
{
    bool is_partial = strstr(offer->variant, "Partial") != NULL;
    bool is_all = strstr(offer->variant, "All") != NULL;
    if (is_all && offer->hourly_micros == BLANK)
        offer->hourly_micros = 0;
    if ((is_partial || is_all) && (offer->upfront_micros == BLANK || offer->hourly_micros == BLANK))
        feed_reject(batch, row, "%s, %s: the upfront fee or the hourly rate is missing",
                    offer->instance, offer->variant);
    else
        feed_add(batch, offer, "", 0, row);
}

/* `terms` holds one SKU's terms of one kind. */
static void take_terms(struct batch *batch, struct product product, const char *kind,
                       const struct node *terms, struct date as_of)
{
    FOR_EACH_NODE (term, terms) {
        const struct node *attributes = node_at(term, "termAttributes");
        struct label variant = variant_of(node_text(attributes, "OfferingClass"),
                                          node_text(attributes, "PurchaseOption"));
        struct offer offer;
        if (!begin_offer(batch, product, kind, node_text(attributes, "LeaseContractLength"),
                         term->line, &offer))
            continue;
        offer.variant = offer.purchase == PURCHASE_RESERVED ? variant.text : "";
        offer.as_of = as_of;
        FOR_EACH_NODE (dimension, node_at(term, "priceDimensions")) {
            const struct node *price = node_at(dimension, "pricePerUnit/USD");
            price = price->kind ? price : node_at(dimension, "pricePerUnit")->child;
            if (price)
                take_dimension(batch, &offer, node_text(dimension, "unit"),
                               (struct feed_amount){price->text, price->key, price->line});
        }
        end_offer(batch, &offer, term->line);
    }
}

struct sku {
    uint64_t hash;
    size_t product;
};

struct bulk_reader {
    struct json_reader reader;
    struct batch *batch;
    LIST_OF(product) products; /* each distinct one */
    struct index product_places;
    LIST_OF(sku) skus;
    bool in_terms; /* and so `skus` is sorted */
    struct product wanted;
};

static uint64_t sku_hash(const char *sku)
{
    return hash_bytes(HASH_SEED, sku, strlen(sku));
}

static int by_hash(const void *left, const void *right)
{
    const struct sku *a = left;
    const struct sku *b = right;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static bool take_product(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct bulk_reader *r = (struct bulk_reader *)reader;
    struct product product = product_in(r->batch, node);
    if (r->in_terms)
        return error_at(err, batch_file(r->batch)->name, node->line,
                        "its products come after its terms; sort its keys, as `jq -S .` does");
    if (!product.machine)
        return true;
    key_reset(&r->batch->key);
    key_add_text(&r->batch->key, product.machine->instance);
    key_add_text(&r->batch->key, product.region);
    struct sku sku = {sku_hash(node->key),
                      index_intern(&r->product_places, &r->batch->key, r->products.count)};
    if (sku.product == r->products.count)
        LIST_APPEND(&r->products,
                    ((struct product){product.machine, batch_text(r->batch, product.region)}));
    BATCH_DEFER(r->batch, &r->skus, sku);
    return true;
}

static bool wants_sku(struct json_reader *reader, const char *key)
{
    struct bulk_reader *r = (struct bulk_reader *)reader;
    struct sku sought = {.hash = sku_hash(key)};
    if (!r->in_terms && r->skus.count)
        qsort(r->skus.items, r->skus.count, sizeof sought, by_hash);
    r->in_terms = true;
    const struct sku *found =
        r->skus.count ? bsearch(&sought, r->skus.items, r->skus.count, sizeof sought, by_hash)
                      : NULL;
    if (found)
        r->wanted = r->products.items[found->product];
    return found != NULL;
}

static bool take_sku(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct bulk_reader *r = (struct bulk_reader *)reader;
    (void)err;
    take_terms(r->batch, r->wanted, reader->keys[1].text, node, batch_file(r->batch)->own_date);
    return true;
}

static bool take_date(struct json_reader *reader, const struct node *node, struct error *err)
{
    (void)err;
    batch_file(((struct bulk_reader *)reader)->batch)->own_date = feed_date(node->text);
    return true;
}

static bool end_document(struct json_reader *reader, const struct node *end, struct error *err)
{
    struct bulk_reader *r = (struct bulk_reader *)reader;
    (void)end, (void)err;
    r->skus.count = 0;
    r->in_terms = false;
    return true;
}

bool aws_read_offer_json(struct batch *batch, struct input *input, struct error *err)
{
    static const struct json_route routes[] = {
        {{"publicationDate"}, take_date},
        {{"products", "*"}, take_product},
        {{"terms", "*", "*"}, take_sku, wants_sku},
        {{NULL}, end_document, .at_close = true},
    };
    struct bulk_reader r = {.reader = {routes, COUNT_OF(routes)}, .batch = batch};
    bool ok = json_stream(input, &r.reader, err);
    free(r.products.items);
    free(r.skus.items);
    index_free(&r.product_places);
    return ok;
}

struct element_reader {
    struct json_reader reader;
    struct feed_list *list;
};

static bool take_decoded(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct feed_list *list = ((struct element_reader *)reader)->list;
    return node->kind != NODE_OBJECT || list->take(list, node, err);
}

/* As the API sends it, an element is a string that holds JSON. */
static bool take_element(struct feed_list *list, const struct node *element, struct error *err)
{
    static const struct json_route whole = {.take = take_decoded};
    struct batch_file *file = batch_file(list->batch);
    if (element->kind == NODE_TEXT) {
        struct element_reader inner = {{&whole, 1}, list};
        return json_stream_text(file->name, element->line, element->text, &inner.reader, err);
    }
    struct product product = product_in(list->batch, node_at(element, "product"));
    struct date as_of = feed_date(node_text(element, "publicationDate"));
    file->own_date.day = int_max(file->own_date.day, as_of.day);
    for (const struct node *kind = node_at(element, "terms")->child; product.machine && kind;
         kind = kind->next)
        take_terms(list->batch, product, kind->key, kind, as_of);
    return true;
}

bool aws_read_products(struct batch *batch, struct input *input, struct error *err)
{
    struct feed_list list = {
        .batch = batch, .key = "PriceList", .next_key = "NextToken", .take = take_element};
    return feed_read_list(&list, input, err);
}

/* A reserved term is two rows, which may lie far apart. */
struct csv_reader {
    struct feed_table table;
    LIST_OF(batch_offer) terms;
    struct index term_places;
};

/* The table's first column finds the header, so the attributes start from its second. */
static const char *csv_cell(const struct feed_table *table, size_t column)
{
    return feed_cell(table, column + 1);
}

static void take_csv_row(struct feed_table *table)
{
    struct csv_reader *r = (struct csv_reader *)table;
    struct batch *batch = table->batch;
    const char *values[ATTRIBUTES];
    struct batch_offer term = {.at.row = table->row->number};
    for (size_t i = 0; i < ATTRIBUTES; i++)
        values[i] = csv_cell(table, i);
    struct product product = product_of(batch, values);
    if (!product.machine || !begin_offer(batch, product, csv_cell(table, TERM),
                                         csv_cell(table, LEASE), term.at.row, &term.offer))
        return;
    struct label variant = variant_of(csv_cell(table, CLASS), csv_cell(table, PAYMENT));
    struct feed_amount amount = feed_cell_amount(table, PRICE + 1);
    amount.currency = csv_cell(table, CURRENCY);
    if (term.offer.purchase == PURCHASE_ON_DEMAND) {
        take_dimension(batch, &term.offer, csv_cell(table, UNIT), amount);
        end_offer(batch, &term.offer, term.at.row);
        return;
    }
    offer_key_product(&term.offer, &batch->key);
    key_add_text(&batch->key, variant.text);
    size_t place = index_intern(&r->term_places, &batch->key, r->terms.count);
    if (place == r->terms.count) {
        term.offer.region = batch_text(batch, product.region);
        term.offer.variant = batch_text(batch, variant.text);
        BATCH_DEFER(batch, &r->terms, term);
    }
    take_dimension(batch, &r->terms.items[place].offer, csv_cell(table, UNIT), amount);
}

bool aws_read_offer_csv(struct batch *batch, struct input *input, struct error *err)
{
    static const char *const columns[] = {"OfferTermCode",
                                          "Instance Type",
                                          "Operating System",
                                          "Tenancy",
                                          "CapacityStatus",
                                          "Pre Installed S/W",
                                          "MarketOption",
                                          "License Model",
                                          "Location Type",
                                          "Region Code",
                                          "Location",
                                          "TermType",
                                          "Unit",
                                          "PricePerUnit",
                                          "Currency",
                                          "LeaseContractLength",
                                          "OfferingClass",
                                          "PurchaseOption",
                                          NULL};
    struct csv_reader r = {.table = {.batch = batch, .columns = columns, .take = take_csv_row}};
    bool ok = feed_read_table(&r.table, input, err);
    for (size_t i = 0; ok && i < r.terms.count; i++)
        end_offer(batch, &r.terms.items[i].offer, r.terms.items[i].at.row);
    free(r.terms.items);
    index_free(&r.term_places);
    return ok;
}
