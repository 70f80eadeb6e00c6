/* Azure Retail Prices. */
#include <stdlib.h>
#include <string.h>

#include "pricing/feeds/feed.h"

/* Linux and Windows share a meter's name, and a Linux product need not say so. */
static bool prices_plain_linux(const struct node *item)
{
    static const char *const others[] = {"Windows", "Dedicated", "Cloud Services", "CloudServices",
                                         NULL};
    const char *service = node_text(item, "serviceName");
    for (const char *const *word = others; *word; word++)
        if (strstr(node_text(item, "productName"), *word))
            return false;
    return (!service[0] || text_equal(service, "Virtual Machines")) &&
           !strstr(node_text(item, "meterName"), "Low Priority") &&
           !strstr(node_text(item, "skuName"), "Low Priority") &&
           strtod(node_text(item, "tierMinimumUnits"), NULL) == 0;
}

/* "1 Year", "3 Years". */
static bool set_term(struct batch *batch, struct offer *offer, const char *term, long row)
{
    char *rest = NULL;
    long years = strtol(term, &rest, 10);
    if (years < 1 || years > MAX_TERM_MONTHS / 12 || !text_starts_with(rest, " Year")) {
        feed_reject(batch, row, "%s: '%.20s' is not a term", offer->instance, term);
        return false;
    }
    offer->term_months = 12 * (int)years;
    return true;
}

static void take_prices(struct batch *batch, const struct node *item, struct offer offer,
                        int64_t precedence)
{
    const char *type = node_text(item, "type");
    struct feed_amount amount = {node_text(item, "retailPrice"), node_text(item, "currencyCode"),
                                 item->line};
    if (text_equal(type, "Reservation")) {
        /* Its price is the whole term's, although its unit says "1 Hour". */
        offer.purchase = PURCHASE_RESERVED;
        if (!set_term(batch, &offer, node_text(item, "reservationTerm"), item->line))
            return;
        amount.parts = (int64_t)offer.term_months * HOURS_PER_MEAN_MONTH;
    } else if (!text_equal(type, "Consumption")) {
        return;
    } else if (strstr(node_text(item, "meterName"), "Spot")) {
        offer.purchase = PURCHASE_SPOT;
    }
    feed_add_hourly(batch, offer, amount, "", precedence);
    if (offer.purchase != PURCHASE_ON_DEMAND)
        return;
    offer.purchase = PURCHASE_SAVINGS_PLAN;
    FOR_EACH_NODE (plan, node_at(item, "savingsPlan")) {
        amount.text =
            node_text(plan, node_at(plan, "retailPrice")->kind ? "retailPrice" : "unitPrice");
        if (set_term(batch, &offer, node_text(plan, "term"), plan->line))
            feed_add_hourly(batch, offer, amount, "", precedence);
    }
}

static bool take_item(struct feed_list *list, const struct node *item, struct error *err)
{
    struct batch *batch = list->batch;
    const char *size = node_text(item, "armSkuName");
    const char *region = node_text(item, "armRegionName");
    const char *unit = node_text(item, "unitOfMeasure");
    (void)err;
    const struct instance *machine = size[0] && region[0] && prices_plain_linux(item)
                                         ? feed_instance(batch, "azure", size)
                                         : NULL;
    if (!machine)
        return true;
    struct date seen = batch_date(batch, batch_file(batch));
    struct date starts = feed_date(node_text(item, "effectiveStartDate"));
    struct date ends = feed_date(node_text(item, "effectiveEndDate"));
    if (ends.day && ends.day < seen.day)
        batch_note_once(batch,
                        "%s: prices that ended before %s are passed over; --as-of dates the file",
                        batch_file(batch)->name, date_label(seen).text);
    else if (unit[0] && !text_equal(unit, "1 Hour") && !text_equal(unit, "1/Hour"))
        feed_reject(batch, item->line, "%s: its unit is '%.20s', not 1 Hour", size, unit);
    else /* the latest price in force, or failing that the next to come */
        take_prices(batch, item, feed_offer(batch, machine, region, PURCHASE_ON_DEMAND),
                    starts.day <= seen.day ? starts.day : -starts.day);
    return true;
}

bool azure_read(struct batch *batch, struct input *input, struct error *err)
{
    struct feed_list list = {
        .batch = batch, .key = "Items", .next_key = "NextPageLink", .take = take_item};
    return feed_read_list(&list, input, err);
}
