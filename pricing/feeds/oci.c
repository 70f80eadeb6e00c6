/* Oracle's price list: one worldwide price for a GPU-hour. */
#include <string.h>

#include "pricing/feeds/feed.h"

/* By part number, or by a name that ends with nothing but the chip. Licences, VMware and
 * Cloud@Customer name chips too. */
static const char *chip_priced(const struct node *item, struct label *unknown)
{
    static const struct {
        const char *part;
        const char *chip;
    } parts[] = {{"B98415", "h100"}, {"B95907", "a100-80"}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text_equal(parts[i].part, node_text(item, "partNumber")))
            return parts[i].chip;
    struct phrase name = phrase_of(node_text(item, "displayName"));
    phrase_take(&name, "oracle cloud infrastructure|oci");
    if (!name.count || !text_equal(name.words[0], "compute") ||
        phrase_has(&name, "vmware|customer|enterprise|commit|license|licence"))
        return NULL;
    phrase_take(&name, "compute|gpu|nvidia|amd");
    for (int i = 0; i < name.count; i++)
        *unknown = label_printf("%s%s%s", unknown->text, i ? "-" : "", name.words[i]);
    return name.count ? unknown->text : NULL;
}

static void take_price(struct batch *batch, const struct node *item, const struct instance *machine)
{
    const struct node *chosen = NULL;
    FOR_EACH_NODE (local, node_at(item, "currencyCodeLocalizations")) {
        if (!chosen || text_equal(node_text(local, "currencyCode"), "USD"))
            chosen = local;
    }
    for (const struct node *price = chosen ? node_at(chosen, "prices")->child : NULL; price;
         price = price->next)
        if (text_equal(node_text(price, "model"), "PAY_AS_YOU_GO") ||
            !node_at(price, "model")->kind)
            feed_add_hourly(batch, feed_offer(batch, machine, "global", PURCHASE_ON_DEMAND),
                            (struct feed_amount){node_text(price, "value"),
                                                 node_text(chosen, "currencyCode"), item->line,
                                                 machine->chips},
                            "", 0);
}

static bool take_item(struct feed_list *list, const struct node *item, struct error *err)
{
    const struct catalog *names = &list->batch->names;
    struct label named = {""};
    const char *chip = text_same_name(node_text(item, "metricName"), "GPU Per Hour")
                           ? chip_priced(item, &named)
                           : NULL;
    bool is_known = false;
    (void)err;
    for (size_t i = 0; chip && i < names->instances.count; i++) {
        const struct instance *machine = &names->instances.items[i];
        if (text_equal(machine->provider, "oci") && text_equal(machine->chip, chip)) {
            take_price(list->batch, item, machine);
            is_known = true;
        }
    }
    if (chip && !is_known)
        feed_report_unknown(list->batch, "oci",
                            label_printf("%s (%s)", chip, node_text(item, "partNumber")).text);
    return true;
}

bool oci_read(struct batch *batch, struct input *input, struct error *err)
{
    struct feed_list list = {.batch = batch, .key = "items", .next_key = "next", .take = take_item};
    return feed_read_list(&list, input, err);
}
