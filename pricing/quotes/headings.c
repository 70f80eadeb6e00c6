#include "pricing/quotes/headings.h"

#define TEXT HEADING_OF_TEXT
#define NUMBERS HEADING_OF_NUMBERS
#define DATES HEADING_OF_DATES
#define USD .currency = {"USD"}

/* Headings are as phrase_of writes them, without "the" and "of". */
/* clang-format off */
const struct field_spec quote_fields[QUOTE_FIELD_COUNT] = {
    [QUOTE_UNKNOWN] = {"", HEADING_UNKNOWN},
    [QUOTE_IGNORED] = {"ignore", TEXT, "id|warnings|interruptions per month|effective usd per hour|#|line|row|"
"line no|item no|part number|part no|part #|mpn|operating system|os|tenancy|customer|contact|vcpu|vcpus|"
"requested gpus|requested start|requested growth"},
    [QUOTE_NAME] = {"name", TEXT, "quote name|offer name|label",
        "quote|quote id|quote ref|quote reference|quote number|quote no|quote #|reference|ref|offer|option"},
    [QUOTE_REGION] = {"region", TEXT, "region code|cloud region",
        "location|site|data center|data centre|datacenter|datacentre|dc|zone|geography|standort"},
    [QUOTE_SOURCE] = {"source", TEXT},
    [QUOTE_VARIANT] = {"variant", TEXT, "payment option"},
    [QUOTE_ORIGIN] = {"origin", TEXT},
    [QUOTE_SECONDHAND] = {"secondhand", TEXT},
    [QUOTE_MAX_DAYS] = {"max_days", NUMBERS},
    [QUOTE_DOMAIN] = {"scale_up_domain", NUMBERS, "nvlink domain|nvlink domain size"},
    [QUOTE_POWER] = {"power_kw", NUMBERS, "kw|it load kw|power draw kw"},
    [QUOTE_SPARES_BILLED] = {"spares_billed", TEXT, "spares charged|spares paid"},
    [QUOTE_SUPPORT_MONTHS] = {"support_months", NUMBERS},
    [QUOTE_SLA] = {"sla", TEXT, "service level|service level agreement|uptime|uptime sla|"
        "availability sla|sla terms|uptime guarantee"},
    [QUOTE_LATE_DELIVERY] = {"late_delivery", TEXT, "late delivery penalty|late delivery remedy|"
        "late delivery terms|late delivery credits|delay penalty|delivery penalty|liquidated damages"},
    [QUOTE_EXIT_RIGHTS] = {"exit_rights", TEXT, "exit|exit terms|exit clause|termination|"
        "termination rights|early termination|cancellation|cancellation terms|break clause"},
    [QUOTE_UPGRADE_RIGHTS] = {"upgrade_rights", TEXT, "upgrade|upgrades|upgrade path|upgrade option|"
        "upgrade terms|hardware refresh|tech refresh|swap rights"},
    [QUOTE_NOTES] = {"notes", TEXT, NULL, "note|comments|comment|remarks|other terms"},
    [QUOTE_ORIGINAL_PRICE] = {"original_price", TEXT},
    [QUOTE_ORIGINAL_CURRENCY] = {"original_currency", TEXT},
    [QUOTE_USD_RATE] = {"usd_rate", NUMBERS},

    [QUOTE_PROVIDER] = {"provider", TEXT, "vendor|supplier|seller|vendor name|provider name|"
        "reseller|supplier name|cloud provider|anbieter|lieferant|fournisseur|proveedor", "cloud|company|csp|bidder"},
    [QUOTE_INSTANCE] = {"instance", TEXT, "instance type|instance name|machine type|vm size|vm type|"
        "shape|node type|server type", "sku|product|product name|item|machine|system|configuration|config|description|"
"item description|product description|service|service description"},
    [QUOTE_CHIP] = {"chip", TEXT, "gpu|gpu type|gpu model|gpu name|gpu sku|accelerator|"
        "accelerator type|accelerator model|chip type|chip model", "hardware|card|device"},
    [QUOTE_FORM_FACTOR] = {"form_factor", TEXT, "form|gpu form factor|gpu interface|socket"},
    [QUOTE_MEMORY] = {"gpu_memory_gb", NUMBERS, "vram|gpu memory|gpu ram|hbm|memory per gpu|"
        "vram per gpu|vram gb|memory per gpu gb"},
    [QUOTE_CHIPS_PER_INSTANCE] = {"chips_per_instance", NUMBERS, "node size|instance size gpus"},
    [QUOTE_GPUS] = {"gpus", NUMBERS, "chips|accelerators|gpu count|gpu qty|gpu quantity|chip count|"
        "accelerator count|number gpus|no gpus|num gpus|# gpus|total gpus|gpus total|total gpu count"},
    [QUOTE_NETWORK] = {"network_gbps_per_gpu", TEXT, "network gbps|interconnect gbps",
        "network|interconnect|fabric|networking|network bandwidth", {.basis = BASIS_CHIP}},
    [QUOTE_PURCHASE] = {"purchase", TEXT, "purchase type|purchase kind|purchase option|pricing model|"
        "pricing type|price type|billing model|billing type|contract type|commitment type|"
        "offer type|rate type|buy as", "type|kind|plan|pricing"},
    [QUOTE_TERM] = {"term_months", NUMBERS, "term|commitment|commit|duration|length|contract length|"
        "contract term|contract duration|contract period|commitment term|commitment length|"
        "commitment period|term length|min term|reservation term|reserved term|tenor|laufzeit|"
        "dur\u00E9e|engagement|month|year", "contract|period", {.period = PERIOD_MONTH}},
    [QUOTE_PHASE] = {"phase", TEXT, "stage|tranche|contract year|contract month|phase month"},
    [QUOTE_PRICE] = {"usd_per_hour", NUMBERS, "contract price|contract rate", "amount",
        {BASIS_NODE, PERIOD_HOUR, USD}},
    [QUOTE_UNIT] = {"unit", TEXT, "units|price unit|pricing unit|billing unit|rate unit|uom|"
        "unit measure|per|basis|price basis|pricing basis|price per|einheit|unit\u00E9"},
    [QUOTE_CURRENCY] = {"currency", TEXT, "ccy|curr|cur|currency code|price currency|"
        "billing currency|w\u00E4hrung|devise"},
    [QUOTE_DISCOUNT] = {"discount_share", NUMBERS, "discount|discount off list|discount on list|"
        "off list|list discount|negotiated discount|edp discount|rabatt|remise"},
    [QUOTE_DISCOUNT_ON] = {"discount_on", TEXT, "discount off|discount applies to|discount basis"},
    [QUOTE_QUANTITY] = {"quantity", NUMBERS, "qty|count|number|nodes|servers|instances|racks|systems|"
        "machines|# nodes|no nodes|num nodes|total nodes|cluster size|menge|anzahl|quantit\u00E9"},
    [QUOTE_MIN] = {"min_instances", NUMBERS, "min|min order|min quantity|min qty|min order quantity|"
        "moq|min count|min size|min commit|min commitment|min spend|spend commitment|"
"committed spend|min purchase", NULL, {.basis = BASIS_NODE}},
    [QUOTE_STEP] = {"step_instances", NUMBERS, "step|increment|increments|order increment|multiple|"
        "multiples", NULL, {.basis = BASIS_NODE}},
    [QUOTE_MAX] = {"max_instances", NUMBERS, "max|max order|max quantity|max qty|max count|max size|"
        "max available|up to", NULL, {.basis = BASIS_NODE}},
    [QUOTE_RAMP] = {"ramp", TEXT, "ramp up|ramp schedule|quantity ramp|ramp quantity|delivery ramp|"
        "delivery schedule|capacity ramp"},
    [QUOTE_PRICE_RAMP] = {"price_ramp", TEXT, "price ramp|rate ramp|ramp price|ramp prices|"
        "price schedule|price steps|step pricing"},
    [QUOTE_SPARES] = {"spare_instances", NUMBERS, "spares|spare|hot spares|hot spare", NULL,
        {.basis = BASIS_NODE}},
    [QUOTE_UPFRONT] = {"upfront_usd", NUMBERS, "upfront|up front|upfront fee|upfront payment|"
        "upfront cost|upfront amount|upfront price|up front payment|up front fee", NULL,
        {BASIS_NODE, PERIOD_TERM, USD}},
    [QUOTE_PREPAY] = {"prepay_share", NUMBERS, "prepay|prepayment|pre pay|pre payment|prepaid|"
        "prepay amount|prepayment amount|prepayment share|deposit|down payment|advance payment|"
        "anzahlung|acompte"},
    [QUOTE_PREPAY_DUE] = {"prepay_due", DATES, "prepayment due|prepay due date|prepayment due date|"
        "deposit due|prepay timing|prepayment timing"},
    [QUOTE_PREPAY_CREDITED] = {"prepay_credited", TEXT, "prepayment credited|prepay applied|"
        "prepayment applied|prepay credit|prepayment credit|deposit applied|credited"},
    [QUOTE_PAYMENT] = {"payment_days", TEXT, "payment terms|payment term|net terms|net day|"
        "invoice terms|credit terms|payment due", "payment|billing|billing terms|billing frequency|"
"billing cycle|invoicing|payment schedule"},
    [QUOTE_CREDITS] = {"credits_usd", NUMBERS, "credits|credit|free credits|promo credits|"
        "promotional credits|signing credits|signing credit|migration credits|cloud credits|"
        "credit amount", NULL, {.basis = BASIS_CONTRACT, USD}},
    [QUOTE_CREDITS_EXPIRE] = {"credits_expire", DATES, "credit expiry|credits expiry|credit expires|"
        "credit expiration|credits expiration|credits valid until|credit expiry date|"
        "credits expiry date|credit validity|credits expire after"},
    [QUOTE_SUPPORT] = {"support_share", NUMBERS, "support|support fee|support cost|support charge|"
        "support uplift|enterprise support"},
    [QUOTE_MONTHLY_FEE] = {"monthly_fee_usd", NUMBERS, "fee|fees|fixed fee|fixed fees|platform fee|"
        "management fee|service fee|flat fee|recurring fee|other fees", NULL,
        {BASIS_CONTRACT, PERIOD_MONTH, USD}},
    [QUOTE_SETUP_FEE] = {"setup_fee_usd", NUMBERS, "setup|set up|setup fee|set up fee|setup cost|"
        "onboarding|onboarding fee|activation fee|nrc", NULL, {BASIS_CONTRACT, PERIOD_TERM, USD}},
    [QUOTE_INSTALL] = {"install_usd", NUMBERS, "install|installation|installation cost|"
        "installation fee|install cost|install fee", NULL, {BASIS_NODE, PERIOD_TERM, USD}},
    [QUOTE_SYSTEM_SUPPORT] = {"support_usd", NUMBERS, .unit = {BASIS_NODE, PERIOD_TERM, USD}},
    [QUOTE_STORAGE] = {"storage_usd_per_gb_month", NUMBERS, "storage|storage rate|storage price|"
        "storage cost|storage fee|shared storage", NULL, {.period = PERIOD_MONTH, USD, .gb = 1}},
    [QUOTE_EGRESS] = {"egress_usd_per_gb", NUMBERS, "egress|egress rate|egress price|egress cost|"
        "egress fee|egress fees|data egress|data transfer|data transfer out", NULL, {USD, .gb = 1}},
    [QUOTE_GUARANTEED] = {"capacity_guaranteed", TEXT, "guaranteed|guaranteed capacity|"
        "capacity guarantee|capacity reserved|capacity assured|capacity assurance"},
    [QUOTE_AS_OF] = {"as_of", DATES, "as|quote date|date quoted|quoted on|price date|prices as|"
        "issue date|date issued|issued|issued on|prepared|prepared on|dated", "date|datum"},
    [QUOTE_START] = {"available_from", DATES, "start|start date|starts|service start|"
        "service start date|contract start|contract start date|earliest start|availability date|available date|"
        "delivery date|ready date|ready for service|rfs|rfs date|go live|commencement date",
        "available|availability|delivery"},
    [QUOTE_END] = {"end_date", DATES, "service end|service end date|contract end|contract end date|"
        "term end|term end date|ends", "end"},
    [QUOTE_LEAD_TIME] = {"lead_time_weeks", NUMBERS, "lead time|leadtime|delivery time", NULL,
        {.period = PERIOD_WEEK}},
    [QUOTE_VALID_UNTIL] = {"valid_until", DATES, "valid to|valid through|valid thru|valid till|"
        "valid for|validity|expiry|expires|expires on|expiry date|expiration|expiration date|"
        "quote expiry|quote expires|quote expiration|quote valid until|quote validity|"
        "offer expires|offer valid until|good until|g\u00FCltig bis|valable jusqu au"},
    [QUOTE_MODEL] = {"model", TEXT, "model|model name|model id|llm|served model|modell|mod\u00E8le|modelo"},
    [QUOTE_INPUT_PRICE] = {"usd_per_million_input_tokens", NUMBERS, .unit = {USD, .tokens = 1000000}},
    [QUOTE_OUTPUT_PRICE] = {"usd_per_million_output_tokens", NUMBERS, .unit = {USD, .tokens = 1000000}},
    [QUOTE_CACHED_PRICE] = {"usd_per_million_cached_input_tokens", NUMBERS, .unit = {USD, .tokens = 1000000}},
    [QUOTE_BLENDED_PRICE] = {"usd_per_million_tokens", NUMBERS, .unit = {USD, .tokens = 1000000}},
};
/* clang-format on */

/* A heading is understood whole or not at all: a word that is not known might change the unit. */

#define PRICE_WORDS                                                                                \
    "unit price|unit "                                                                             \
    "cost|price|prices|pricing|rate|rates|cost|costs|charge|value|preis|prix|tarif|precio"

static int last_word_turn(void)
{
    int last = 0;
    for (int kind = 0; kind < PURCHASE_KIND_COUNT; kind++)
        last = int_max(last, purchase_types[kind].word_turn);
    return last;
}

static enum purchase_kind take_purchase(struct phrase *phrase)
{
    for (int turn = 0; turn <= last_word_turn(); turn++)
        for (enum purchase_kind kind = 0; kind < PURCHASE_KIND_COUNT; kind++)
            if (purchase_types[kind].word_turn == turn &&
                phrase_take(phrase, purchase_types[kind].vendor_words))
                return kind;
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
            (f > QUOTE_IGNORED && phrase_is(phrase, spec->name))) {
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
    heading->is_effective = phrase_take(&phrase, "effective");
    heading->role = heading->is_effective ? PRICE_NET : heading->role;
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

/* "Input $/1M tokens", "Completion price" or "Blended, per MTok". A heading that only says which
 * tokens it is about is loose, as it may count them. */
static bool find_token_price(struct phrase phrase, struct heading *heading)
{
    bool is_cached = phrase_take(&phrase, "cached|cache read|cache reads|cache hit|cache hits");
    bool is_input = phrase_take(&phrase, "input|prompt") || is_cached;
    bool is_output = phrase_take(&phrase, "output|completion|generated");
    bool is_blended = phrase_take(&phrase, "blended|combined") || (is_input && is_output);
    bool is_named = is_input || is_output || is_blended;
    bool says_price = phrase_take(&phrase, PRICE_WORDS);
    int64_t tokens = unit_take_tokens(&phrase, is_named);
    bool says_tokens = phrase_take(&phrase, "token|tokens") || tokens;
    if (!is_named && !says_tokens)
        return false;
    phrase_take(&phrase, "and|or|net|your|quoted");
    struct unit unit = unit_take(&phrase);
    says_price |= tokens || unit.currency.code[0];
    if (phrase.count || unit.basis || unit.period || unit.is_percent || unit.gb > 0 ||
        !(is_named || says_price) || (is_cached && is_blended))
        return false;
    heading->field = is_cached               ? QUOTE_CACHED_PRICE
                     : is_input == is_output ? QUOTE_BLENDED_PRICE
                     : is_input              ? QUOTE_INPUT_PRICE
                                             : QUOTE_OUTPUT_PRICE;
    heading->is_loose = !says_price || (is_blended && !says_tokens);
    heading->unit = unit_or(unit, (struct unit){.tokens = tokens});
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
    } else if (!find_token_price(phrase, heading) && !find_price(phrase, heading)) {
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
