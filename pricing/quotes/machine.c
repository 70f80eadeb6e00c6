/* What a quote is for: its provider, region, instance, chip and network. */
#include <math.h>
#include <string.h>

#include "pricing/batch/names.h"
#include "pricing/feeds/aws.h"
#include "pricing/quotes/row.h"

enum { CHIPS_ON_A_BOARD = 8, CHIPS_IN_A_TRAY = 4, MAX_SERVER_CHIPS = 16 };

static const char *known_region(const struct catalog *known, const struct offer *offer)
{
    const char *code = text_equal(offer->provider, "aws") ? aws_region_at(offer->region) : NULL;
    for (size_t i = 0; !code && strchr(offer->region, ' ') && i < known->offers.count; i++) {
        const struct offer *other = &known->offers.items[i];
        if (text_equal(other->provider, offer->provider) &&
            text_same_name(other->region, offer->region))
            code = other->region;
    }
    return code ? code : offer->region;
}

static bool read_whole(const struct quote *quote, enum quote_field field, int *out)
{
    struct cell cell = quote_cell(quote, field);
    struct amount amount;
    if (!cell.text[0])
        return true;
    if (!quote_amount(quote, cell, "x|gpus|gpu|chips", &amount))
        return false;
    *out = (int)double_min(amount.value, 1e9);
    return (*out == amount.value && *out > 0 && !amount.number.is_percent) ||
           quote_fail(quote, cell, "is not a whole number from 1 up");
}

static int chips_in_usual_node(const struct chip *chip)
{
    if (chip->scale_up_domain == CHIPS_PER_RACK || chip_is_tpu(chip))
        return CHIPS_IN_A_TRAY;
    return chip->scale_up_domain > 2 ? int_min(chip->scale_up_domain, MAX_SERVER_CHIPS) : 1;
}

/* A column "GPUs" gives the size of a node, or of the whole order. Beside a count of nodes, 72 is
 * the order's if that leaves a node of a usual size. */
static bool count_from_gpus(const struct quote *quote, const struct chip *chip, int *count)
{
    struct cell nodes = quote_cell(quote, QUOTE_QUANTITY);
    struct amount amount;
    int gpus = 0;
    if (quote_is_span(quote_cell(quote, QUOTE_GPUS)))
        return true;
    if (!read_whole(quote, QUOTE_GPUS, &gpus))
        return false;
    bool divides = nodes.text[0] && quote_amount(quote, nodes, NULL, &amount) &&
                   amount.unit.basis == BASIS_NODE && amount.value > 0 &&
                   fmod(gpus, amount.value) == 0;
    int each = divides ? (int)(gpus / amount.value) : 0;
    bool is_rack = chip->scale_up_domain == CHIPS_PER_RACK && (gpus == 36 || gpus == 72) &&
                   !(divides && each <= CHIPS_ON_A_BOARD);
    bool is_total = quote_is_total(quote_cell(quote, QUOTE_GPUS));
    *count = !is_total && (is_rack || gpus <= int_max(CHIPS_ON_A_BOARD, chips_in_usual_node(chip)))
                 ? gpus
                 : each;
    return true;
}

/* With a price for one chip, or for a rack, the size of a node changes no rate. */
static bool find_count(struct quote *quote, const struct chip_reading *reading)
{
    struct offer *offer = &quote->offer;
    enum basis basis = quote->price_unit.basis;
    int count = reading->count;
    if (!count && !count_from_gpus(quote, reading->chip, &count))
        return false;
    if (!count && reading->is_board && reading->chip->scale_up_domain == CHIPS_ON_A_BOARD)
        count = CHIPS_ON_A_BOARD;
    if (!count && (basis == BASIS_RACK || (quote->names_rack && offer_is_owned(offer))) &&
        reading->chip->scale_up_domain == CHIPS_PER_RACK)
        count = CHIPS_PER_RACK;
    bool is_priced = strpbrk(quote->price.text, "0123456789") != NULL;
    bool is_discount = offer_is_discount(offer) && !is_priced;
    bool is_by_chip = basis == BASIS_CHIP ||
                      (basis == BASIS_CONTRACT && !quote_cell(quote, QUOTE_QUANTITY).text[0]);
    if (!count && !is_discount &&
        (is_by_chip || !(is_priced || quote_cell(quote, QUOTE_UPFRONT).text[0]))) {
        count = reading->is_pcie_card ? 1 : chips_in_usual_node(reading->chip);
        if (is_priced)
            quote_assume(quote,
                         "assumed %d %s to a node, as the row does not say; --set "
                         "chips_per_instance=N changes that",
                         count, reading->chip->id);
    }
    offer->chips_per_instance = count ? count : BLANK;
    if (!count && !is_discount && !basis && is_priced)
        return quote_fail(quote, quote->price,
                          "could be per GPU or per node; say which with --unit, as in --unit "
                          "gpu-hour or node-month");
    return count || is_discount ||
           error_set(quote->err,
                     "chips_per_instance: give the number of chips that the price buys, "
                     "in a column or with --set chips_per_instance=N");
}

static bool take_instance(struct quote *quote, const struct instance *known,
                          const struct chip_reading *reading)
{
    struct offer *offer = &quote->offer;
    int count = offer->chips_per_instance != BLANK ? offer->chips_per_instance : reading->count;
    const char *chip = reading->chip ? reading->chip->id : known->chip;
    if (!text_equal(chip, known->chip) || (count && count != known->chips))
        return error_set(
            quote->err,
            "%s has %d %s, not %d %s; correct the row, or give the instance another name",
            known->instance, known->chips, known->chip, count ? count : known->chips, chip);
    quote->has_known_instance = quote->names_machine = true;
    offer->instance = known->instance;
    offer->chip = known->chip;
    offer->chips_per_instance = known->chips;
    if (!offer->provider[0])
        offer->provider = known->provider;
    if (text_equal(offer->provider, known->provider))
        return true;
    offer->network_gbps_per_gpu = known->network_gbps_total / known->chips; /* for a reseller */
    if (offer->scale_up_domain == BLANK)
        offer->scale_up_domain = known->scale_up_domain;
    return true;
}

/* A count in a name is a node's, unless it is too large for one: "512x H100" is the order. */
static bool place_count(struct quote *quote, struct cell cell, struct chip_reading *reading)
{
    struct phrase words = phrase_of(cell.text);
    int size = quote->offer.chips_per_instance;
    int count = reading->count;
    bool names_rack = phrase_has(&words, "nvl72|nvl 72");
    bool is_rack = reading->chip->scale_up_domain == CHIPS_PER_RACK && (count == 36 || count == 72);
    bool is_usual = count == size || is_rack || (count == CHIPS_ON_A_BOARD && !names_rack);
    quote->names_machine = count || reading->is_board || names_rack;
    quote->names_rack = names_rack;
    if (!count || is_usual)
        return true;
    if (phrase_has(&words, "x hgx|x dgx|x nvidia hgx|x nvidia dgx") ||
        (names_rack && !phrase_has(&words, "gpu|gpus")))
        return quote_fail(quote, cell,
                          "could count chips or whole machines; give --map '%.60s=%s', with "
                          "--set chips_per_instance=N and --set nodes=N",
                          cell.text, reading->chip->id);
    if (count > (size > 0 ? size : MAX_SERVER_CHIPS)) {
        quote->chips_ordered = count;
        reading->count = 0;
    }
    return true;
}

/* The instance's name may say more than the chip's: "8x H100 SXM" beside "H100". */
static bool join_names(struct quote *quote, struct chip_reading *reading)
{
    struct cell chip = quote_cell(quote, QUOTE_CHIP);
    struct cell instance = quote_cell(quote, QUOTE_INSTANCE);
    struct chip_reading named;
    struct error ignored;
    if ((chip.heading->is_own && text_equal(chip.text, reading->chip->id)) || !instance.text[0] ||
        !names_chip_described(&quote->sheet->batch->names, instance.text, 0, &named, &ignored))
        return place_count(quote, chip, reading);
    if (!text_starts_with(reading->chip->id, named.chip->id) ||
        (named.count && reading->count && named.count != reading->count))
        return quote_fail(quote, instance,
                          "disagrees with '%.60s'; correct one, or give --map '%.60s=ignore'",
                          chip.text, instance.heading->title);
    reading->is_board |= named.is_board;
    reading->is_pcie_card |= named.is_pcie_card;
    reading->count = int_max(reading->count, named.count);
    return place_count(quote, named.count ? instance : chip, reading);
}

static double memory_gb(const struct quote *quote)
{
    struct phrase words = phrase_of(quote_cell(quote, QUOTE_MEMORY).text);
    return double_max(0, phrase_number(&words, 0));
}

/* An H100 with 94 GB is another card. The memory may be a whole node's. */
static bool check_memory(const struct quote *quote, const struct chip *chip)
{
    struct cell cell = quote_cell(quote, QUOTE_MEMORY);
    return names_memory_agrees(chip, memory_gb(quote)) ||
           names_memory_agrees(chip, memory_gb(quote) / quote->offer.chips_per_instance) ||
           quote_fail(quote, cell,
                      "is not the %g GB of %s; name the chip in full, or give --map "
                      "'%.60s=ignore'",
                      chip->memory_gb, chip->id, cell.heading->title);
}

static bool take_chip(struct quote *quote, const struct chip_reading *reading)
{
    struct offer *offer = &quote->offer;
    offer->chip = reading->chip->id;
    if (reading->is_pcie_card && offer->scale_up_domain == BLANK)
        offer->scale_up_domain = 1;
    if (reading->count && offer->chips_per_instance > 0 &&
        reading->count < offer->chips_per_instance)
        return error_set(quote->err, "the row gives both %d and %d chips to a node; correct one",
                         reading->count, offer->chips_per_instance);
    if ((offer->chips_per_instance == BLANK && !find_count(quote, reading)) ||
        (offer->chips_per_instance > 0 && !check_memory(quote, reading->chip)))
        return false;
    if (!offer->instance[0] && !(offer_is_discount(offer) && !quote->price.text[0]))
        offer->instance = arena_printf(&quote->sheet->batch->arena, "%dx-%s",
                                       offer->chips_per_instance, offer->chip);
    return offer->chips_per_instance <= 10000 ||
           error_set(quote->err, "chips_per_instance: %d is too many", offer->chips_per_instance);
}

/* The form factor may stand in a column of its own, or in a note. */
static bool read_chip(const struct quote *quote, const char *text, struct chip_reading *out,
                      struct error *err)
{
    struct cell form = quote_cell(quote, QUOTE_FORM_FACTOR);
    struct phrase named = phrase_of(text);
    struct phrase said = phrase_of(form.text);
    const struct catalog *names = &quote->sheet->batch->names;
    if ((phrase_has(&said, "pcie|pci e") && phrase_has(&named, "sxm|sxm4|sxm5|hgx|dgx|oam")) ||
        (phrase_has(&named, "pcie|pci e") && phrase_has(&said, "sxm|sxm4|sxm5|hgx|oam")))
        return error_set(err, "%.60s: '%.60s' disagrees with '%.60s'; correct one",
                         form.heading->title, form.text, text);
    if (form.text[0] && !phrase_has(&named, "pcie|nvl"))
        text = arena_printf(quote->scratch, "%s %s", text, form.text);
    return names_chip_described(names, text, memory_gb(quote), out, err);
}

/* A part number may stand before the description. */
static bool read_described(struct quote *quote, struct chip_reading *reading, struct cell *found,
                           struct error *err)
{
    *found = quote_cell(quote, QUOTE_INSTANCE);
    if (!found->text[0] || read_chip(quote, found->text, reading, err))
        return found->text[0];
    for (size_t c = 0; c < quote->sheet->sheet->header.count; c++) {
        struct error ignored;
        *found = quote_cell_at(quote, c);
        if (!found->heading->field && heading_read(found->heading->title).field == QUOTE_INSTANCE &&
            read_chip(quote, found->text, reading, &ignored))
            return true;
    }
    return false;
}

/* Either column may name the instance, and either the chip. */
static bool identify(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    const struct catalog *names = &quote->sheet->batch->names;
    const char *chip = quote_cell(quote, QUOTE_CHIP).text;
    const struct instance *known = names_instance(names, offer->provider, offer->instance);
    struct chip_reading reading = {0};
    struct error fault;
    bool is_chip = chip[0] && read_chip(quote, chip, &reading, &fault);
    if (chip[0] && !is_chip) {
        const struct chip *own = known ? catalog_chip(names, known->chip) : NULL;
        bool agrees = own && names_chip(names, chip, own->memory_gb, &reading, quote->err);
        known = known ? known : names_instance(names, offer->provider, chip);
        reading.chip = agrees ? reading.chip : NULL;
        if (!agrees && (own || !known)) {
            *quote->err = fault;
            return false;
        }
    }
    if (known)
        return take_instance(quote, known, &reading);
    if (is_chip)
        return join_names(quote, &reading) && take_chip(quote, &reading);
    struct cell described;
    if (read_described(quote, &reading, &described, &fault))
        return place_count(quote, described, &reading) && take_chip(quote, &reading);
    if (offer->instance[0] && (strstr(fault.cause, "could be") || strstr(fault.cause, "disagrees")))
        return error_set(quote->err, "%s", fault.cause);
    return (offer_is_discount(offer) && !quote->price.text[0] && !offer->instance[0]) ||
           error_set(quote->err,
                     "chip: the row names no chip or instance that gpuplan knows%s%.60s%s; add a "
                     "column of chips, or import the instance first",
                     offer->instance[0] ? " ('" : "", offer->instance,
                     offer->instance[0] ? "')" : "");
}

static bool has_no_cluster_network(struct cell cell)
{
    struct phrase words = phrase_of(cell.text);
    if (phrase_has(&words, "roce|rocev2|ro ce|efa|spectrum"))
        return false;
    return phrase_is(&words, "none|no|ethernet|standard ethernet") ||
           phrase_has(&words, "no cluster network|no infiniband|no ib|without infiniband|no "
                              "rdma|ethernet only|tcp") ||
           (phrase_has(&words, "ethernet|gbe|gb e") && phrase_number(&words, 0) > 0 &&
            phrase_number(&words, 0) <= 100 &&
            !phrase_has(&words, "per gpu|rdma|infiniband|ib|tbps|tb|x"));
}

/* "3.2 Tb/s per node". A rate that does not say whose it is stays as text. */
static bool read_network(struct quote *quote)
{
    struct cell cell = quote_cell(quote, QUOTE_NETWORK);
    struct quantity quantity = quantity_of(cell.text);
    struct decimal rate;
    if (!cell.text[0])
        return true;
    if (has_no_cluster_network(cell)) {
        quote->offer.network_gbps_per_gpu = 0;
        return true;
    }
    bool is_tera = phrase_take(&quantity.words, "tbps|tb per s|tbit per s");
    bool is_rate = phrase_take(&quantity.words, "gbps|gb per s|gbit per s|g") || is_tera ||
                   !cell.heading->is_loose;
    phrase_take(&quantity.words, "infiniband|ib|ndr|xdr|roce|ro ce|efa|rdma|ethernet");
    enum basis basis = unit_or(unit_take(&quantity.words), cell.heading->unit).basis;
    basis = !basis && is_tera ? BASIS_NODE : basis;
    if (!is_rate || quantity.words.count || strstr(cell.text, "B/s") ||
        (basis != BASIS_CHIP && basis != BASIS_NODE) ||
        !decimal_parse(quantity.number.text, quote->sheet->notation.mark, &rate, quote->err) ||
        rate.digits < 0 || decimal_value(rate) > 1e5)
        return cell.heading->is_own ? quote_fail(quote, cell, "is not a rate in Gb/s")
                                    : quote_keep_as_note(quote, cell);
    quote->offer.network_gbps_per_gpu =
        decimal_value(rate) * (is_tera ? 1000 : 1) /
        (basis == BASIS_NODE ? int_max(1, quote->offer.chips_per_instance) : 1);
    return true;
}

bool quote_check_provider(struct quote *quote)
{
    struct batch *batch = quote->sheet->batch;
    struct offer *offer = &quote->offer;
    if (!offer->provider[0])
        return error_set(quote->err, "provider: is blank; fill it in, or give --provider");
    offer->region = known_region(batch->known, offer);
    return true;
}

bool quote_read_machine(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell model = quote_cell(quote, QUOTE_MODEL);
    offer->instance = batch_text(quote->sheet->batch, quote_cell(quote, QUOTE_INSTANCE).text);
    if (model.text[0] && model.heading != quote_cell(quote, QUOTE_CHIP).heading)
        quote_keep_as_note(quote, model);
    return read_whole(quote, QUOTE_CHIPS_PER_INSTANCE, &offer->chips_per_instance) &&
           identify(quote) && quote_check_provider(quote) && read_network(quote);
}
