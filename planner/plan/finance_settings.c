#include "planner/plan/finance_settings.h"

#include <ctype.h>
#include <string.h>

#include "planner/plan/cost_category.h"

const char *const surcharge_names[] = {"tax", "contingency", NULL};

#define MIN_USD_RATE 0.00002
#define MAX_USD_RATE 1000.0

/* The two sides of NAME=VALUE. The value is borrowed, and "" if there is none. */
struct pair {
    struct label name;
    const char *value;
};

static struct pair pair_of(const char *text)
{
    size_t length = strcspn(text, "=");
    struct label name = label_printf("%.*s", (int)length, text);
    const char *value = text + length + (text[length] == '=');
    return (struct pair){label_printf("%s", text_trim(name.text)), value + strspn(value, " ")};
}

static bool parse_currency(const char *text, struct currency *out, struct error *err)
{
    *out = (struct currency){"USD", 1};
    if (!text[0] || text_same_name(text, "USD"))
        return true;
    struct pair pair = pair_of(text);
    struct decimal rate;
    bool is_code = strlen(pair.name.text) == 3;
    for (int i = 0; is_code && i < 3; i++) {
        out->code[i] = (char)toupper((unsigned char)pair.name.text[i]);
        is_code = out->code[i] >= 'A' && out->code[i] <= 'Z';
    }
    if (!is_code || !pair.value[0])
        return error_set(err,
                         "'%.60s' needs a three-letter code and the US dollars for one unit; write "
                         "it like EUR=1.10",
                         text);
    if (!decimal_parse(pair.value, DECIMAL_LIKELY_POINT, &rate, err))
        return false;
    out->usd_rate = decimal_value(rate);
    if (rate.is_percent || out->usd_rate < MIN_USD_RATE || out->usd_rate > MAX_USD_RATE)
        return error_set(err, "'%.60s' is not a rate from %.5f to %.0f US dollars", pair.value,
                         MIN_USD_RATE, MAX_USD_RATE);
    return !text_equal(out->code, "USD") || out->usd_rate == 1 ||
           error_set(err, "the rate is in US dollars, so that of USD is 1");
}

struct currency finance_currency(const struct finance *finance)
{
    struct currency currency;
    struct error err;
    parse_currency(finance->currency, &currency, &err);
    return currency;
}

static int account_index(const struct name_list *accounts, const char *name)
{
    for (int i = 0; i < accounts->count; i++)
        if (text_same_name(pair_of(accounts->names[i]).name.text, name))
            return i;
    return -1;
}

const char *finance_account(const struct finance *finance, const char *name)
{
    int index = account_index(&finance->accounts, name);
    return index < 0 ? "" : pair_of(finance->accounts.names[index]).value;
}

const char *finance_account_name(int index)
{
    static const char *const others[] = {ACCOUNT_OPEX,        ACCOUNT_CAPEX,    ACCOUNT_CASH,
                                         ACCOUNT_DEPRECIATED, ACCOUNT_DEFERRED, NULL};
    if (index < CATEGORY_COUNT)
        return categories[index].name;
    index -= CATEGORY_COUNT;
    return index < SURCHARGE_COUNT ? surcharge_names[index] : others[index - SURCHARGE_COUNT];
}

static bool check_account(const struct name_list *accounts, int index, struct error *err)
{
    const char *known[ACCOUNT_NAME_COUNT + 1];
    for (int i = 0; i <= ACCOUNT_NAME_COUNT; i++)
        known[i] = finance_account_name(i);
    struct pair pair = pair_of(accounts->names[index]);
    int choice;
    if (!pair.value[0])
        return error_set(err, "'%s' needs a category and a code; write it like compute=6100",
                         accounts->names[index]);
    if (!choice_parse(known, pair.name.text, &choice, err))
        return false;
    return account_index(accounts, known[choice]) == index ||
           error_set(err, "give %s one code, as %s=6100", known[choice], known[choice]);
}

bool finance_check(const struct scenario *scenario, struct error *err)
{
    const struct finance *finance = &scenario->finance;
    struct currency currency;
    if (!parse_currency(finance->currency, &currency, err))
        return scenario_blame(scenario, NULL, "currency", err);
    for (int i = 0; i < finance->accounts.count; i++)
        if (!check_account(&finance->accounts, i, err))
            return scenario_blame(scenario, NULL, "accounts", err);
    return true;
}
