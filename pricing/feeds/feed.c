#include "pricing/feeds/feed.h"

#include <stdlib.h>
#include <string.h>

#include "pricing/batch/exchange.h"

enum { MAX_UNKNOWN_KEPT = 2000, MAX_QUIET_DAYS = 45 };

static bool names_accelerator(const char *provider, const char *name)
{
    static const char *const aws_families[] = {"p", "g", "gr", "trn", "inf", "dl", "u-p", NULL};
    if (text_equal(provider, "azure"))
        return text_starts_with(name, "Standard_N") && name[10] && strchr("CDGV", name[10]);
    for (const char *const *family = aws_families; *family; family++)
        if (text_starts_with(name, *family) && strspn(name + strlen(*family), "0123456789"))
            return text_equal(provider, "aws");
    return false;
}

void feed_report_unknown(struct batch *batch, const char *provider, const char *name)
{
    if (batch->unknown_instances.count < MAX_UNKNOWN_KEPT && batch_is_first(batch, provider, name))
        lines_add(&batch->unknown_instances, "%s %.80s", provider, name);
}

const struct instance *feed_instance(struct batch *batch, const char *provider, const char *name)
{
    const struct instance *known = catalog_instance(&batch->names, provider, name);
    if (!known && names_accelerator(provider, name))
        feed_report_unknown(batch, provider, name);
    return known;
}

struct offer feed_offer(const struct batch *batch, const struct instance *machine,
                        const char *region, enum purchase_kind purchase)
{
    struct offer offer;
    record_blank(&offer_record, &offer);
    offer.provider = machine->provider;
    offer.instance = machine->instance;
    offer.chip = machine->chip;
    offer.chips_per_instance = machine->chips;
    offer.region = region;
    offer.purchase = purchase;
    offer.origin = ORIGIN_FEED;
    offer.source = batch_file(batch)->source;
    if ((strstr(machine->instance, "PCI") || strstr(machine->instance, "pci")) &&
        !catalog_instance(&batch->names, machine->provider, machine->instance))
        offer.scale_up_domain = 1;
    return offer;
}

void feed_reject(struct batch *batch, long row, const char *format, ...)
{
    struct arena scratch = {0};
    struct error err;
    va_list args;
    va_start(args, format);
    error_fill(&err, batch_file(batch)->name, row, "%s", arena_vprintf(&scratch, format, args));
    va_end(args);
    batch_reject(batch, &err);
    arena_free(&scratch);
}

bool feed_micros(struct batch *batch, struct feed_amount amount, struct offer *offer,
                 int64_t *micros)
{
    struct currency currency;
    struct decimal number;
    struct error err;
    double rate;
    if (!strpbrk(amount.text, "0123456789"))
        return false;
    text_copy(currency.code, sizeof currency.code, amount.currency ? amount.currency : "");
    if (!decimal_parse(amount.text, amount.mark ? amount.mark : DECIMAL_LIKELY_POINT, &number,
                       &err) ||
        !exchange_rate(batch, currency, &rate, &err) ||
        !exchange_micros(number, rate, amount.times ? amount.times : 1,
                         amount.parts ? amount.parts : 1, micros, &err)) {
        feed_reject(batch, amount.row, "%s: %s", offer->instance, err.cause);
        return false;
    }
    if (!exchange_is_usd(currency)) {
        offer->original_currency = batch_text(batch, currency.code);
        offer->original_price =
            arena_printf(&batch->arena, "%s %s", amount.text, offer->original_currency);
        offer->usd_rate = rate;
    }
    return true;
}

/* A cluster lives in one zone, and a buyer of spot picks it. */
static bool prevails(const struct offer *offer, const struct offer *held)
{
    int64_t gap = offer_effective_hourly_micros(offer) - offer_effective_hourly_micros(held);
    return offer->purchase == PURCHASE_SPOT ? gap < 0 : gap > 0;
}

static void key_sighting(struct batch *batch, const struct batch_offer *entry)
{
    const struct offer *offer = &entry->offer;
    offer_key_product(offer, &batch->key);
    key_add_text(&batch->key, offer->variant);
    key_add_number(&batch->key, offer->as_of.day
                                    ? offer->as_of.day
                                    : batch_date(batch, &batch->files.items[entry->at.file]).day);
}

void feed_add(struct batch *batch, const struct offer *offer, const char *zone, int64_t precedence,
              long row)
{
    struct batch_offer entry = {*offer, {batch->files.count - 1, row, 0}, precedence, zone};
    if (offer->hourly_micros == 0 && offer_is_on_demand(offer) &&
        batch->unpriced_instances.count < MAX_UNKNOWN_KEPT &&
        batch_is_first(batch, "unpriced", offer->instance))
        lines_add(&batch->unpriced_instances, "%.80s", offer->instance);
    if (!offer_is_priced(offer))
        return;
    if (offer_effective_hourly_micros(offer) > money_from_usd(1e5)) {
        feed_reject(batch, row, "%s: the price is over $100,000 an hour", offer->instance);
        return;
    }
    key_sighting(batch, &entry);
    key_add_text(&batch->key, zone);
    size_t place = index_intern(&batch->products, &batch->key, batch->offers.count);
    if (place == batch->offers.count) {
        entry.offer.instance = batch_text(batch, offer->instance);
        entry.offer.region = batch_text(batch, offer->region);
        entry.offer.variant = batch_text(batch, offer->variant);
        entry.zone = batch_text(batch, zone);
        LIST_APPEND(&batch->offers, entry);
        return;
    }
    struct batch_offer *held = &batch->offers.items[place];
    if (precedence < held->precedence ||
        (precedence == held->precedence && !prevails(offer, &held->offer)))
        return;
    entry.offer.instance = held->offer.instance;
    entry.offer.region = held->offer.region;
    entry.offer.variant = held->offer.variant;
    entry.zone = held->zone;
    *held = entry;
}

void feed_add_hourly(struct batch *batch, struct offer offer, struct feed_amount amount,
                     const char *zone, int64_t precedence)
{
    if (feed_micros(batch, amount, &offer, &offer.hourly_micros))
        feed_add(batch, &offer, zone, precedence, amount.row);
}

struct date feed_date(const char *text)
{
    struct date date;
    struct error ignored;
    return date_parse(text, DATE_ORDER_UNKNOWN, &date, &ignored) ? date : (struct date){0};
}

void feed_note_latest(struct batch *batch, struct date latest)
{
    const struct batch_file *file = batch_file(batch);
    struct date seen = batch_date(batch, file);
    if (latest.day && !batch->options->as_of.day && seen.day - latest.day > MAX_QUIET_DAYS)
        lines_add(&batch->notes,
                  "%s: it is dated %s by its file time, but its latest entry is from %s; if it is "
                  "that old, undo this and give --as-of",
                  file->name, date_label(seen).text, date_label(latest).text);
}

static void join_zones(struct batch *batch)
{
    struct index products = {0};
    struct batch_offer *entries = batch->offers.items;
    size_t kept = 0;
    for (size_t i = 0; i < batch->offers.count; i++) {
        size_t place = kept;
        if (entries[i].zone[0]) {
            key_sighting(batch, &entries[i]);
            place = index_intern(&products, &batch->key, kept);
        }
        if (place == kept || prevails(&entries[i].offer, &entries[place].offer))
            entries[place] = entries[i];
        kept += place == kept;
    }
    batch->offers.count = kept;
    for (size_t i = 0; i < kept; i++)
        if (entries[i].zone[0] && entries[i].offer.purchase == PURCHASE_SPOT)
            entries[i].offer.source = arena_printf(&batch->arena, "%s; the cheapest zone, %s",
                                                   entries[i].offer.source, entries[i].zone);
    index_free(&products);
    index_free(&batch->products);
}

static int in_text_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void note_unknown(struct batch *batch)
{
    struct lines *unknown = &batch->unknown_instances;
    struct buffer list = {0};
    if (!unknown->count)
        return;
    qsort(unknown->items, unknown->count, sizeof *unknown->items, in_text_order);
    for (size_t i = 0; i < unknown->count; i++) {
        size_t provider = strcspn(unknown->items[i], " ") + 1;
        bool repeats = i && strncmp(unknown->items[i], unknown->items[i - 1], provider) == 0;
        buffer_join(&list, repeats ? ", " : "; ", unknown->items[i] + (repeats ? provider : 0));
    }
    lines_add(&batch->notes,
              "%s unknown, and passed over: %s. To price one, import it first: `gpuplan template "
              "instances`",
              unknown->count == 1
                  ? "1 accelerator instance is"
                  : label_printf("%zu accelerator instances are", unknown->count).text,
              list.bytes);
    buffer_free(&list);
}

static void note_unpriced(struct batch *batch)
{
    struct buffer list = {0};
    for (size_t i = 0; i < batch->unpriced_instances.count; i++)
        buffer_join(&list, ", ", batch->unpriced_instances.items[i]);
    if (list.length)
        lines_add(&batch->notes, "passed over as unpriced where the price is 0: %s", list.bytes);
    buffer_free(&list);
}

void feed_finish(struct batch *batch)
{
    join_zones(batch);
    feed_check_pages(batch);
    note_unknown(batch);
    note_unpriced(batch);
}
