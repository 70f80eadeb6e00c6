/* A heading is understood whole or not at all: a word that is not known might change the unit. */
#include "pricing/quote_fields.h"

#define PRICE_WORDS                                                                                \
    "unit price|unit "                                                                             \
    "cost|price|prices|pricing|rate|rates|cost|costs|charge|value|preis|prix|tarif|precio"

static enum purchase_kind take_purchase(struct phrase *phrase)
{
    static const struct {
        enum purchase_kind kind;
        const char *words;
    } kinds[] = {
        {PURCHASE_CAPACITY_BLOCK, "capacity block|capacity blocks|block|calendar mode"},
        {PURCHASE_SAVINGS_PLAN, "savings plan|savings plans|saving plan|savingsplan"},
        {PURCHASE_ON_DEMAND,
         "on demand|ondemand|pay as you go|payg|no commitment|no commit|no term"},
        {PURCHASE_SPOT, "spot|preemptible|interruptible"},
        {PURCHASE_RESERVED,
         "reserved instance|reserved instances|reserved capacity|reserved|"
         "reservation|committed use|committed|commitment|commit|take or pay|cud|ri"},
        {PURCHASE_OWNED, "owned|own|outright|purchase|buy|capex"},
        {PURCHASE_API, "api"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (phrase_take(phrase, kinds[i].words))
            return kinds[i].kind;
    return PURCHASE_BLANK;
}

static double count_at(const struct phrase *phrase, int index)
{
    static const char *const numbers[] = {"one", "two", "three", "four", "five", "six", NULL};
    int named = text_choice(numbers, phrase->words[index]);
    if (text_equal(phrase->words[index], "twelve"))
        return 12;
    return named >= 0 ? named + 1 : phrase_number(phrase, index);
}

struct deal deal_take(struct phrase *phrase)
{
    static const char *const units[] = {"day", "week", "month", "year", "d", "w", "m", NULL};
    struct deal deal = {.purchase = take_purchase(phrase)};
    for (int i = 0; i + 1 < phrase->count; i++) {
        int unit = text_choice(units, phrase->words[i + 1]);
        if (unit >= 0 && count_at(phrase, i) >= 0) {
            deal.term = count_at(phrase, i);
            deal.term_unit = (enum period)(PERIOD_DAY + unit % 4);
            phrase_remove(phrase, i, 2);
            phrase_take(phrase, "term|contract|min|fixed");
            break;
        }
    }
    return deal;
}

static bool find_field(const struct phrase *phrase, bool has_unit, struct heading *heading)
{
    for (int f = 0; phrase->count && f < QUOTE_FIELD_COUNT; f++) {
        const struct field_spec *spec = &quote_fields[f];
        bool takes_unit = spec->kind != HEADING_OF_TEXT || f == QUOTE_RAMP ||
                          f == QUOTE_PRICE_RAMP || f == QUOTE_NETWORK || f == QUOTE_PAYMENT ||
                          f == QUOTE_SLA;
        if (has_unit && !takes_unit)
            continue;
        heading->is_loose = spec->loosely && phrase_is(phrase, spec->loosely);
        if (heading->is_loose || (spec->headings && phrase_is(phrase, spec->headings)) ||
            (has_unit && phrase_is(phrase, spec->name))) {
            heading->field = (enum quote_field)f;
            return true;
        }
    }
    return false;
}

static bool is_chips_per_node(struct phrase phrase)
{
    phrase_take(&phrase, "number|no|num|#|count");
    return phrase_take(&phrase, "gpus per|gpu per|chips per|accelerators per|cards per") &&
           phrase_is(&phrase, "node|instance|server|machine|vm|system|host|unit");
}

static bool find_price(struct phrase phrase, struct heading *heading)
{
    if (phrase_take(&phrase, "list|standard|msrp|public|published|rrp"))
        heading->role = PRICE_LIST;
    if (phrase_take(&phrase, "net|discounted|your|final|negotiated|quoted|offered|offer|proposed"))
        heading->role = PRICE_NET;
    heading->deal = deal_take(&phrase);
    /* A contract rate is the agreed one, not the contract's sum. */
    bool says_price = phrase_has(&phrase, "mrc") ||
                      (!phrase_has(&phrase, "total|whole|entire") &&
                       phrase_take(&phrase, "contract rate|contract price|contracted"));
    says_price |= phrase_take(&phrase, PRICE_WORDS);
    bool is_extended = phrase_take(&phrase, "extended|line");
    says_price |= phrase_take(&phrase, "amount");
    struct unit unit = heading->unit = unit_take(&phrase);
    if (is_extended && !unit.basis && !unit.period)
        heading->unit.basis = BASIS_CONTRACT;
    bool has_deal = heading->deal.purchase != PURCHASE_BLANK || heading->deal.term > 0;
    bool has_unit =
        unit.currency.code[0] || (unit.basis && unit.period) || unit.basis == BASIS_CONTRACT;
    if (phrase.count || unit.is_percent || unit.gb > 0 || !(says_price || has_deal || has_unit))
        return false;
    heading->field = QUOTE_PRICE;
    return true;
}

static void understand(struct phrase phrase, struct heading *heading)
{
    struct phrase rest = phrase;
    struct unit unit = unit_take(&rest);
    if (phrase_is(&phrase, "hour|month") && text_ends_with(heading->title, "ly")) {
        *heading =
            (struct heading){heading->title, QUOTE_PRICE, .unit = unit, .deal = heading->deal};
    } else if (is_chips_per_node(phrase)) {
        heading->field = QUOTE_CHIPS_PER_INSTANCE;
    } else if (find_field(&phrase, false, heading)) {
        bool names_unit = heading->field == QUOTE_QUANTITY || phrase_is(&phrase, "month|year");
        heading->unit = names_unit && unit.basis != BASIS_CONTRACT ? unit : (struct unit){0};
    } else if (!find_price(phrase, heading)) {
        *heading = (struct heading){heading->title, .unit = unit, .deal = {PURCHASE_BLANK}};
        if (!find_field(&rest, true, heading) && phrase.count &&
            phrase_text_is(phrase.words[phrase.count - 1], "currency|ccy")) {
            heading->field = QUOTE_CURRENCY;
            heading->is_loose = true;
        }
    }
}

struct heading heading_read(const char *text)
{
    struct heading heading = {.title = text, .deal = {PURCHASE_BLANK}};
    for (int f = QUOTE_IGNORED; f < QUOTE_FIELD_COUNT; f++)
        if (text_same_name(quote_fields[f].name, text))
            return (struct heading){text, (enum quote_field)f, true, .unit = quote_fields[f].unit,
                                    .deal = heading.deal};
    struct phrase phrase = phrase_of(text);
    if (phrase_take(&phrase, "excluding|excl|ex|before|plus|without"))
        phrase_take(&phrase, "vat|tax|taxes");
    phrase_take(&phrase, "the|of|optional|if any|yes per no|year per n|yyyy mm dd");
    understand(phrase, &heading);
    heading.says_rate = phrase_has(&phrase, RATE_WORDS);
    /* In "contract length in months", the contract is no unit. */
    if (heading.field == QUOTE_TERM || heading.field == QUOTE_SLA)
        heading.unit.basis = BASIS_UNSTATED;
    if (heading.field == QUOTE_MONTHLY_FEE && heading.unit.period == PERIOD_TERM)
        heading.field = QUOTE_SETUP_FEE;
    return heading;
}
