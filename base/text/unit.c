#include "base/text/unit.h"

#include <string.h>

#include "base/text/number.h"

#define CHIP_WORDS "gpu|gpus|chip|chips|accelerator|accelerators|card|cards|tpu|tpus|device|devices"
#define NODE_WORDS "node|nodes|instance|instances|server|servers|machine|vm|vms|host|system|systems"
#define TOKEN_WORDS "token|tokens|tok|toks"
#define FILLER_WORDS "per|a|an|each|for|the|in|of|by"

static const char *const basis_words[] = {[BASIS_CHIP] = CHIP_WORDS,
                                          [BASIS_NODE] = NODE_WORDS,
                                          [BASIS_RACK] = "rack|racks|cabinet|cabinets",
                                          [BASIS_CONTRACT] = "cluster"};

static const struct {
    const char *words;
    int hours;
} periods[] = {
    [PERIOD_HOUR] = {"hour", 1},
    [PERIOD_DAY] = {"day", HOURS_PER_DAY},
    [PERIOD_WEEK] = {"week", 7 * HOURS_PER_DAY},
    [PERIOD_MONTH] = {"month|mrc|pcm", HOURS_PER_MEAN_MONTH},
    [PERIOD_YEAR] = {"year|p a", 12 * HOURS_PER_MEAN_MONTH},
    [PERIOD_TERM] = {"whole term|full term|per term|for the term|one time|one off|once|nrc", 0},
};

/* Named dollars come before the bare sign. */
static const struct {
    const char *code;
    const char *words;
} currencies[] = {
    {"USD", "usd|us $|us dollars|us dollar"},
    {"CAD", "cad|c $|ca $|canadian dollars"},
    {"AUD", "aud|a $|au $|australian dollars"},
    {"SGD", "sgd|s $|singapore dollars"},
    {"HKD", "hkd|hk $"},
    {"NZD", "nzd|nz $"},
    {"TWD", "twd|nt $"},
    {"BRL", "brl|r $"},
    {"MXN", "mxn|mx $"},
    {"EUR", "eur|\u20AC|euro|euros"},
    {"GBP", "gbp|\u00A3|pounds sterling|pounds|sterling"},
    {"INR", "inr|\u20B9|rupees"},
    {"KRW", "krw|\u20A9"},
    {"ILS", "ils|\u20AA"},
    {"JPY", "jpy|yen"},
    {"CNY", "cny|rmb|yuan"},
    {"CHF", "chf|swiss francs"},
    {"SEK", "sek|swedish kronor|kronor"},
    {"NOK", "nok|norwegian kroner"},
    {"DKK", "dkk|danish kroner"},
    {"ISK", "isk"},
    {"PLN", "pln|z\u0142|zloty"},
    {"CZK", "czk|k\u010D"},
    {"HUF", "huf|forint|forints"},
    {"AED", "aed"},
    {"SAR", "sar"},
    {"QAR", "qar"},
    {"ZAR", "zar"},
    {"IDR", "idr"},
    {"MYR", "myr"},
    {"THB", "thb"},
    {"VND", "vnd"},
    {"TRY", "try|\u20BA|turkish lira"},
    {"RON", "ron"},
    {"PHP", "php|\u20B1"},
    {"UAH", "uah|\u20B4"},
    {"kr", "kr|kroner"},
    {"$", "$|dollars|dollar"},
    {"\u00A5", "\u00A5"},
};

static const struct {
    const char *words;
    double gb;
} data_units[] = {{"gb", 1},
                  {"gib", BYTES_PER_GIB / BYTES_PER_GB},
                  {"tb", 1000},
                  {"tib", 1024 * BYTES_PER_GIB / BYTES_PER_GB}};

/* A bare sign agrees with the currencies that are written with it. */
static bool narrows(struct currency sign, struct currency named)
{
    return (text_equal(sign.code, "$") && strstr("USD CAD AUD SGD HKD NZD TWD MXN", named.code)) ||
           (text_equal(sign.code, "kr") && strstr("SEK NOK DKK ISK", named.code)) ||
           (text_equal(sign.code, "\u00A5") && strstr("JPY CNY", named.code));
}

static struct currency currency_or(struct currency a, struct currency b, bool *disagree)
{
    if (!b.code[0] || text_equal(a.code, b.code) || (a.code[0] && narrows(b, a)))
        return a;
    if (!a.code[0] || narrows(a, b))
        return b;
    *disagree = true;
    return a;
}

struct currency unit_take_currency(struct phrase *phrase, bool *is_confused)
{
    struct currency found = {""};
    for (size_t i = 0; phrase->count && i < COUNT_OF(currencies); i++) {
        struct currency named;
        text_copy(named.code, sizeof named.code, currencies[i].code);
        if (phrase_take(phrase, currencies[i].words))
            found = currency_or(found, named, is_confused);
    }
    return found;
}

/* "Total" and "contract" say whatever the other words leave open. */
static void take_totals(struct phrase *phrase, struct unit *unit)
{
    bool is_total = phrase_take(phrase, "total|whole|entire");
    bool is_contract = phrase_take(phrase, "contract|tcv");
    if (is_contract && !unit->period)
        unit->period = PERIOD_TERM;
    if ((is_total || is_contract) && !unit->basis)
        unit->basis = BASIS_CONTRACT;
}

struct unit unit_take(struct phrase *phrase)
{
    struct unit unit = {.is_percent = phrase_take(phrase, "%")};
    if (!phrase->count)
        return unit;
    unit.currency = unit_take_currency(phrase, &unit.is_confused);
    for (size_t i = PERIOD_HOUR; i < COUNT_OF(periods); i++)
        if (phrase_take(phrase, periods[i].words))
            unit = unit_and(unit, (struct unit){.period = (enum period)i});
    if (phrase_take(phrase, "gpu node|gpu server|gpu instance|gpu system"))
        unit.basis = BASIS_NODE;
    for (size_t i = BASIS_CHIP; i < COUNT_OF(basis_words); i++)
        if (phrase_take(phrase, basis_words[i]))
            unit = unit_and(unit, (struct unit){.basis = (enum basis)i});
    for (size_t i = 0; i < COUNT_OF(data_units); i++)
        if (phrase_take(phrase, data_units[i].words))
            unit = unit_and(unit, (struct unit){.gb = data_units[i].gb});
    take_totals(phrase, &unit);
    phrase_take(phrase, FILLER_WORDS);
    return unit;
}

static bool word_is(const struct phrase *phrase, int index, const char *choices)
{
    return index < phrase->count && phrase_text_is(phrase->words[index], choices);
}

/* Reads a power of ten, however its zeros are grouped, and moves past it. 0 if there is none. */
static int64_t round_number_at(const struct phrase *phrase, int *index)
{
    const char *word = *index < phrase->count ? phrase->words[*index] : "";
    bool is_grouped = text_equal(word, "1,000") || text_equal(word, "1.000");
    if (!is_grouped && (word[0] != '1' || word[1 + strspn(word + 1, "0")] || strlen(word) > 7))
        return 0;
    int64_t number = is_grouped ? 1000 : (int64_t)phrase_number(phrase, *index);
    for (++*index; number < 1000000 && word_is(phrase, *index, "000"); ++*index)
        number *= 1000;
    return number;
}

int64_t unit_take_tokens(struct phrase *phrase, bool are_implied)
{
    for (int first = 0; first < phrase->count; first++) {
        bool has_per = text_equal(phrase->words[first], "per");
        if (!has_per && phrase_number(phrase, first - 1) >= 0)
            continue; /* "5M tokens" is not a million */
        int end = first + has_per;
        int64_t number = round_number_at(phrase, &end);
        int64_t scale = word_is(phrase, end, "k|thousand|ktok")            ? 1000
                        : word_is(phrase, end, "m|mm|mn|mio|million|mtok") ? 1000000
                                                                           : 1;
        end += scale > 1 && !word_is(phrase, end, "ktok|mtok");
        bool has_noun = word_is(phrase, end, scale > 1 ? TOKEN_WORDS "|ktok|mtok" : TOKEN_WORDS);
        bool has_size = scale > 1 || (has_per && number > 1);
        if (has_noun ? has_per || number || has_size : are_implied && has_size) {
            phrase_remove(phrase, first, end + has_noun - first);
            return (number ? number : 1) * scale;
        }
    }
    return 0;
}

bool unit_is_all(const char *text)
{
    struct phrase phrase = phrase_of(text);
    unit_take_tokens(&phrase, phrase_has(&phrase, "per"));
    unit_take(&phrase);
    phrase_take(&phrase, "#|count|number|text|date|yyyy|mm|dd|share|kw|w|ms|s|gbps|tokens|tflops");
    return phrase.count == 0;
}

struct unit unit_or(struct unit unit, struct unit fallback)
{
    bool ignored;
    unit.basis = unit.basis ? unit.basis : fallback.basis;
    unit.period = unit.period ? unit.period : fallback.period;
    unit.gb = unit.gb > 0 ? unit.gb : fallback.gb;
    unit.tokens = unit.tokens ? unit.tokens : fallback.tokens;
    unit.currency = currency_or(unit.currency, fallback.currency, &ignored);
    unit.is_percent |= fallback.is_percent;
    return unit;
}

struct unit unit_and(struct unit unit, struct unit other)
{
    unit.is_confused |= other.is_confused ||
                        (unit.basis && other.basis && unit.basis != other.basis) ||
                        (unit.period && other.period && unit.period != other.period) ||
                        (unit.tokens && other.tokens && unit.tokens != other.tokens) ||
                        (unit.gb > 0 && other.gb > 0 && unit.gb != other.gb);
    currency_or(unit.currency, other.currency, &unit.is_confused);
    return unit_or(unit, other);
}

int period_hours(enum period period)
{
    return periods[period].hours;
}

struct label unit_label(struct unit unit)
{
    static const char *const bases[] = {"", "GPU", "node", "rack", "contract"};
    if (unit.tokens)
        return unit.tokens == 1
                   ? label_printf("per token")
                   : label_printf("per %s tokens", number_grouped((double)unit.tokens, 0).text);
    if (unit.basis == BASIS_CONTRACT)
        return period_hours(unit.period)
                   ? label_printf("in all per %.*s", (int)strcspn(periods[unit.period].words, "|"),
                                  periods[unit.period].words)
                   : label_printf("for the whole contract");
    if (!period_hours(unit.period))
        return label_printf("per %s%s", bases[unit.basis], unit.period ? ", paid once" : "");
    return label_printf("per %s-%.*s", bases[unit.basis],
                        (int)strcspn(periods[unit.period].words, "|"), periods[unit.period].words);
}

bool unit_repeats_name(struct phrase words, const char *column_name)
{
    static const char *const synonyms[] = {"usd|us $|$",    CHIP_WORDS,
                                           NODE_WORDS,      "s|sec|seconds",
                                           "gbps|gb per s", "token|tokens|tok|seq"};
    struct phrase name = phrase_of(column_name);
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (phrase_has(&name, synonyms[i]))
            phrase_take(&words, synonyms[i]);
    for (int i = 0; i < name.count; i++)
        phrase_take(&words, name.words[i]);
    phrase_take(&words, "per|#|count|number|text|date|yyyy|mm|dd");
    return words.count == 0;
}
