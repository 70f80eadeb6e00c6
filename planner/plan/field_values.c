/* Scenario fields to and from text. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "planner/plan/fields.h"

/* A member of any field type. */
union member {
    char text[PATH_BYTES];
    int whole;
    unsigned flags;
    double number;
    struct name_list list; /* the largest */
    struct figures figures;
    struct chip_rates rates;
};

bool field_is_list(const struct field *field)
{
    return field->type >= FIELD_NAMES;
}

static size_t member_size(const struct field *field)
{
    switch (field->type) {
    case FIELD_TEXT:
        return (size_t)field->max;
    case FIELD_NUMBER:
    case FIELD_SHARE:
        return sizeof(double);
    case FIELD_NAMES:
        return sizeof(struct name_list);
    case FIELD_FIGURES:
        return sizeof(struct figures);
    case FIELD_RATES:
        return sizeof(struct chip_rates);
    default:
        return sizeof(int);
    }
}

static void store(const struct field *field, struct scenario *scenario, struct workload *workload,
                  const union member *value, long line)
{
    bool in_workload = field->section == SECTION_WORKLOAD;
    assert(workload || !in_workload);
    memcpy((in_workload ? (char *)workload : (char *)scenario) + field->offset, value,
           member_size(field));
    struct given *given = in_workload ? &workload->given : &scenario->given;
    given->line[field - fields] = line;
    given->is_ambiguous[field - fields] = false;
}

void field_describe_range(const struct field *field, struct buffer *out)
{
    if (field->choices) {
        const char *allowed[32] = {0};
        for (size_t i = 0, count = 0; field->choices[i]; i++)
            if (!(field->excluded & 1U << i))
                allowed[count++] = field->choices[i];
        text_list_choices(allowed, out);
    } else if (field->type == FIELD_FIGURES) {
        buffer_printf(out, "%s numbers",
                      field->max > 0 ? label_printf("up to %g", field->max).text : "24 or 168");
    } else if (field->type == FIELD_RATES) {
        buffer_printf(out, "a rate for each chip");
    } else if (field->type == FIELD_ANSWER) {
        buffer_printf(out, "true or false");
    } else if (field->type >= FIELD_WHOLE && field->type <= FIELD_SHARE) {
        buffer_printf(out, "%s to %s", number_count(field->min).text,
                      number_count(field->max).text);
    }
}

struct label field_unit_after(const struct field *field, const char *value)
{
    const char *unit = field->unit ? field->unit : "";
    int length = (int)strlen(unit);
    bool is_plural = length > 2 && unit[length - 1] == 's' && !strchr(unit, '/'); /* not ms, GB/s */
    return label_printf("%.*s", length - (is_plural && text_equal(value, "1")), unit);
}

static bool disallow(const struct field *field, const char *text, struct error *err)
{
    struct buffer range = {0};
    field_describe_range(field, &range);
    error_fill(err, "", 0, "'%.60s' is not allowed; it takes %s%s%s%s", text,
               field->type == FIELD_WHOLE ? "a whole number from " : "", buffer_text(&range),
               field->unit ? " " : "", field->unit ? field->unit : "");
    buffer_free(&range);
    return false;
}

static bool parse_number(const struct field *field, const char *text, union member *out,
                         struct error *err)
{
    struct decimal decimal;
    if (!decimal_parse(text, field->type == FIELD_WHOLE ? DECIMAL_POINT : DECIMAL_LIKELY_POINT,
                       &decimal, err))
        return false;
    double number = decimal_value(decimal);
    if (number < field->min || number > field->max ||
        (decimal.is_percent && field->type != FIELD_SHARE) ||
        (field->type == FIELD_WHOLE && number != floor(number)))
        return disallow(field, text, err);
    if (field->type == FIELD_WHOLE)
        out->whole = (int)number;
    else
        out->number = number;
    return true;
}

static bool parse_choice(const struct field *field, const char *text, int *out, struct error *err)
{
    *out = text_choice(field->choices, text);
    return (*out >= 0 && !(field->excluded & 1U << *out)) || disallow(field, text, err);
}

static bool parse_names(const char *text, struct name_list *list, struct error *err)
{
    for (size_t length; *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        if (length >= SHORT_NAME_BYTES || list->count == MAX_NAMES)
            return error_set(err, "takes at most %d names, each under %d bytes", MAX_NAMES,
                             SHORT_NAME_BYTES);
        char *name = memcpy(list->names[list->count], text, length);
        name[length] = '\0';
        text_copy(name, SHORT_NAME_BYTES, text_trim(name));
        list->count += name[0] != '\0';
    }
    return true;
}

static bool parse_flags(const struct field *field, const char *text, unsigned *out,
                        struct error *err)
{
    struct name_list list = {0};
    if (!parse_names(text, &list, err))
        return false;
    for (int i = 0, choice; i < list.count; i++) {
        if (!parse_choice(field, list.names[i], &choice, err))
            return false;
        *out |= 1U << choice;
    }
    return true;
}

static bool parse_figures(const struct field *field, const char *text, struct figures *out,
                          struct error *err)
{
    double max = 0;
    for (size_t length; *(text += strspn(text, ", ")); text += length, out->count++) {
        struct decimal decimal;
        length = strcspn(text, ", ");
        if (!decimal_parse(label_printf("%.*s", (int)length, text).text, DECIMAL_POINT, &decimal,
                           err))
            return false;
        if (decimal.digits < 0)
            return error_set(err, "number %d is below zero", out->count + 1);
        out->values[out->count % HOURS_PER_WEEK] = decimal_value(decimal);
        max = double_max(max, decimal_value(decimal));
    }
    if (field->max > 0 && out->count > field->max)
        return error_set(err, "has %d numbers; it takes at most %g", out->count, field->max);
    if (field->max == 0 && out->count != HOURS_PER_DAY && out->count != HOURS_PER_WEEK)
        return error_set(err, "has %s; it takes 24 for a day or 168 for a week",
                         number_of(out->count, "number").text);
    return max > 0 || error_set(err, "has no traffic in any %s", field->max > 0 ? "month" : "hour");
}

static bool parse_rates(const char *text, struct chip_rates *out, struct error *err)
{
    struct name_list pairs = {0};
    if (!parse_names(text, &pairs, err))
        return false;
    if (pairs.count < 1 || pairs.count > MAX_CHIP_RATES)
        return error_set(err, "takes from 1 to %d chips", MAX_CHIP_RATES);
    for (; out->count < pairs.count; out->count++) {
        char *pair = pairs.names[out->count];
        char *rate = strpbrk(pair, "=:");
        struct decimal decimal;
        if (!rate)
            return error_set(err, "'%s' has no rate; write it like h100=4", pair);
        *rate++ = '\0';
        pair = text_trim(pair);
        if (!decimal_parse(text_trim(rate), DECIMAL_LIKELY_POINT, &decimal, err))
            return false;
        if (decimal.digits <= 0 || decimal.is_percent)
            return error_set(err, "the rate of %s must be a number above zero", pair);
        for (int i = 0; i < out->count; i++)
            if (text_same_name(out->items[i].chip, pair))
                return error_set(err, "has two rates for %s", pair);
        text_copy(out->items[out->count].chip, SHORT_NAME_BYTES, pair);
        out->items[out->count].per_s = decimal_value(decimal);
    }
    return true;
}

static bool parse_month(const char *text, int *out, struct error *err)
{
    struct date date;
    if (!date_parse(text, DATE_ORDER_UNKNOWN, &date, err) ||
        month_first_day(month_of(date)).day != date.day)
        return error_set(err, "'%.60s' is not a month; write it like 2027-01", text);
    *out = month_of(date).index;
    return true;
}

/* The caller zeroes `out` first. */
static bool parse(const struct field *field, const char *text, union member *out, struct error *err)
{
    switch (field->type) {
    case FIELD_TEXT:
        return text_copy(out->text, (size_t)field->max, text) ||
               error_set(err, "is longer than %.0f bytes", field->max - 1);
    case FIELD_CHOICE:
        return parse_choice(field, text, &out->whole, err);
    case FIELD_ANSWER:
        out->whole = answer_parse(text);
        return out->whole != BLANK || disallow(field, text, err);
    case FIELD_MONTH:
        return parse_month(text, &out->whole, err);
    case FIELD_NAMES:
        return parse_names(text, &out->list, err);
    case FIELD_FIGURES:
        return parse_figures(field, text, &out->figures, err);
    case FIELD_RATES:
        return parse_rates(text, &out->rates, err);
    case FIELD_FLAGS:
        return parse_flags(field, text, &out->flags, err);
    default:
        return parse_number(field, text, out, err);
    }
}

void field_reset(const struct field *field, struct scenario *scenario, struct workload *workload)
{
    union member value = {.list = {0}};
    struct error err;
    if (field->initial)
        parse(field, field->initial, &value, &err);
    else if (field->type == FIELD_NUMBER || field->type == FIELD_SHARE)
        value.number = NAN;
    else if (field->type != FIELD_TEXT && !field_is_list(field))
        value.whole = BLANK;
    store(field, scenario, workload, &value, 0);
}

static bool is_ambiguous(const struct field *field, double share)
{
    return field->ambiguous_from > 0 && share >= field->ambiguous_from;
}

/* The number, if the text is an ambiguous share with no % sign; else 0. */
static double bare_share(const struct field *field, const char *text)
{
    struct decimal decimal;
    struct error err;
    return field->ambiguous_from > 0 && decimal_parse(text, DECIMAL_LIKELY_POINT, &decimal, &err) &&
                   !decimal.is_percent && is_ambiguous(field, decimal_value(decimal))
               ? decimal_value(decimal)
               : 0;
}

bool field_explain_ambiguous(double bare, struct error *err)
{
    struct label number = number_exact(bare);
    return error_set(err, "%s is ambiguous; write %s%% or %.12g%%", number.text, number.text,
                     100 * bare);
}

struct label field_word_number(const struct field *field, double value)
{
    return is_ambiguous(field, value) ? label_printf("%.12g%%", 100 * value) : number_count(value);
}

bool field_read(const struct field *field, struct scenario *scenario, struct workload *workload,
                const char *text, long line, struct error *err)
{
    struct buffer copy = {0};
    buffer_add(&copy, text, strlen(text));
    text = text_trim(copy.bytes);
    union member value = {.list = {0}};
    double bare = bare_share(field, text);
    bool ok = true;
    if (!text[0])
        field_reset(field, scenario, workload);
    else if (bare > field->max)
        ok = error_set(err, "'%.60s' is not allowed; for a percentage, write %.60s%%", text, text);
    else if ((ok = parse(field, text, &value, err)))
        store(field, scenario, workload, &value, line);
    if (ok && bare > 0)
        (workload ? &workload->given : &scenario->given)->is_ambiguous[field - fields] = true;
    buffer_free(&copy);
    return ok;
}

bool field_set(const struct field *field, struct scenario *scenario, struct workload *workload,
               const char *text, long line, struct error *err)
{
    double bare = bare_share(field, text);
    return bare > 0 && bare <= field->max ? field_explain_ambiguous(bare, err)
                                          : field_read(field, scenario, workload, text, line, err);
}

static void format_list(const struct field *field, const union member *value, struct buffer *out)
{
    struct buffer list = {0};
    for (int i = 0; field->type == FIELD_NAMES && i < value->list.count; i++)
        buffer_join(&list, ",", value->list.names[i]);
    for (int i = 0; field->type == FIELD_FLAGS && field->choices[i]; i++)
        if (value->flags & 1U << i)
            buffer_join(&list, ",", field->choices[i]);
    for (int i = 0; field->type == FIELD_FIGURES && i < value->figures.count; i++)
        buffer_join(&list, ",", number_exact(value->figures.values[i]).text);
    for (int i = 0; field->type == FIELD_RATES && i < value->rates.count; i++)
        buffer_printf(&list, "%s%s=%s", i ? "," : "", value->rates.items[i].chip,
                      number_exact(value->rates.items[i].per_s).text);
    buffer_add(out, buffer_text(&list), list.length);
    buffer_free(&list);
}

static struct label format_whole(const struct field *field, int whole)
{
    if (whole == BLANK)
        return (struct label){""};
    if (field->type == FIELD_MONTH)
        return month_label((struct month){whole});
    if (field->type == FIELD_ANSWER)
        return label_printf("%s", whole ? "true" : "false");
    return field->choices ? label_printf("%s", field->choices[whole]) : label_printf("%d", whole);
}

static union member member_of(const struct field *field, const struct scenario *scenario,
                              const struct workload *workload)
{
    union member value = {.list = {0}};
    const char *owner =
        field->section == SECTION_WORKLOAD ? (const char *)workload : (const char *)scenario;
    assert(owner);
    memcpy(&value, owner + field->offset, member_size(field));
    return value;
}

double field_number(const struct field *field, const struct scenario *scenario,
                    const struct workload *workload)
{
    union member value = member_of(field, scenario, workload);
    if (field->type == FIELD_WHOLE && value.whole != BLANK)
        return value.whole;
    return field->type == FIELD_NUMBER || field->type == FIELD_SHARE ? value.number : (double)NAN;
}

void field_format(const struct field *field, const struct scenario *scenario,
                  const struct workload *workload, struct buffer *out)
{
    union member value = member_of(field, scenario, workload);
    if (field->type == FIELD_TEXT)
        buffer_printf(out, "%s", value.text);
    else if (field_is_list(field))
        format_list(field, &value, out);
    else if (field->type == FIELD_NUMBER || field->type == FIELD_SHARE)
        buffer_printf(out, "%s",
                      isnan(value.number) ? "" : field_word_number(field, value.number).text);
    else
        buffer_printf(out, "%s", format_whole(field, value.whole).text);
}
