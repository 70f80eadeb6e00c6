#include "base/sheet/record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/text/unit.h"

static const char *const answer_names[] = {"no", "yes", "false", "true", "0", "1", "n", "y", NULL};

const struct column *record_column(const struct record_type *type, const char *name)
{
    for (size_t i = 0; i < type->column_count; i++)
        if (text_same_name(type->columns[i].name, name))
            return &type->columns[i];
    return NULL;
}

bool column_is_number(const struct column *column)
{
    return column->type >= COLUMN_WHOLE && column->type <= COLUMN_MONEY;
}

static struct value get_whole(const struct column *column, int whole)
{
    struct value value = {
        .is_blank = whole == (column->type == COLUMN_DATE ? 0 : BLANK), .text = "", .whole = whole};
    if (!value.is_blank && column->type == COLUMN_CHOICE)
        value.text = column->choices[whole];
    if (!value.is_blank && column->type == COLUMN_ANSWER)
        value.text = answer_names[whole];
    return value;
}

struct value record_get(const struct column *column, const void *record)
{
    const char *member = (const char *)record + column->offset;
    struct value value = {.text = ""};
    int whole = 0;
    switch (column->type) {
    case COLUMN_TEXT:
        memcpy(&value.text, member, sizeof value.text);
        value.is_blank = !value.text[0];
        return value;
    case COLUMN_NUMBER:
    case COLUMN_SHARE:
        memcpy(&value.number, member, sizeof value.number);
        value.is_blank = isnan(value.number);
        return value;
    case COLUMN_SIGNED:
    case COLUMN_MONEY:
        memcpy(&value.whole, member, sizeof value.whole);
        value.is_blank = column->type == COLUMN_MONEY && value.whole == BLANK;
        return value;
    default:
        memcpy(&whole, member, sizeof whole);
        return get_whole(column, whole);
    }
}

void record_set(const struct column *column, void *record, struct value value)
{
    char *member = (char *)record + column->offset;
    if (value.is_blank)
        value = (struct value){
            true, "", column->type == COLUMN_DATE || column->type == COLUMN_SIGNED ? 0 : BLANK,
            NAN};
    int whole = (int)value.whole;
    switch (column->type) {
    case COLUMN_TEXT:
        memcpy(member, &value.text, sizeof value.text);
        break;
    case COLUMN_NUMBER:
    case COLUMN_SHARE:
        memcpy(member, &value.number, sizeof value.number);
        break;
    case COLUMN_SIGNED:
    case COLUMN_MONEY:
        memcpy(member, &value.whole, sizeof value.whole);
        break;
    default:
        memcpy(member, &whole, sizeof whole);
    }
}

void record_blank(const struct record_type *type, void *record)
{
    memset(record, 0, type->size);
    for (size_t i = 0; i < type->column_count; i++)
        record_set(&type->columns[i], record, (struct value){.is_blank = true});
}

const char *record_format(const struct column *column, const void *record, struct label *scratch)
{
    struct value value = record_get(column, record);
    if (value.is_blank || value.text[0])
        return value.text;
    if (column->type == COLUMN_MONEY)
        *scratch = money_micros_plain(value.whole);
    else if (column->type == COLUMN_SIGNED)
        *scratch = label_printf("%" PRId64, value.whole);
    else if (column->type == COLUMN_DATE)
        *scratch = date_label((struct date){(int)value.whole});
    else
        *scratch = column->type == COLUMN_WHOLE ? label_printf("%d", (int)value.whole)
                                                : number_exact(value.number);
    return scratch->text;
}

uint64_t record_hash(const struct record_type *type, const void *record)
{
    uint64_t hash = HASH_SEED;
    for (size_t i = 0; i < type->column_count; i++) {
        const struct column *column = &type->columns[i];
        struct label scratch;
        const char *text = record_format(column, record, &scratch);
        if (text[0])
            hash = hash_bytes(hash_bytes(hash, column->name, strlen(column->name) + 1), text,
                              strlen(text) + 1);
    }
    return hash;
}

/* As text_choice, but a full stop may follow the word. */
static int keyword_index(const char *const *choices, const char *text)
{
    int index = text_choice(choices, text);
    return index < 0 && text_ends_with(text, ".")
               ? text_choice(choices, label_printf("%.*s", (int)strlen(text) - 1, text).text)
               : index;
}

enum answer answer_parse(const char *text)
{
    int index = *text == '-' ? -1 : keyword_index(answer_names, text);
    return index < 0 ? ANSWER_BLANK : (enum answer)(index % 2);
}

bool choice_parse(const char *const *choices, const char *text, int *out, struct error *err)
{
    *out = keyword_index(choices, text);
    if (*out >= 0)
        return true;
    struct buffer list = {0};
    text_list_choices(choices, &list);
    error_fill(err, "", 0, "'%.60s' is not one of %s", text, buffer_text(&list));
    buffer_free(&list);
    return false;
}

static double upper_limit(const struct column *column)
{
    if (column->max > 0)
        return column->max;
    if (column->type == COLUMN_SHARE)
        return 1;
    return column->type == COLUMN_NUMBER ? 1e15 : 1e9;
}

static bool parse_with_unit(const struct column *column, const char *text, enum decimal_mark mark,
                            struct decimal *out, struct error *err)
{
    if (decimal_parse(text, mark, out, err))
        return true;
    struct quantity quantity = quantity_of(text);
    return quantity.number.text[0] && quantity.words.count &&
           unit_repeats_name(quantity.words, column->name) &&
           decimal_parse(quantity.number.text, mark, out, err);
}

static bool parse_number(const struct column *column, const char *text, enum decimal_mark mark,
                         struct value *out, struct error *err)
{
    struct decimal decimal;
    if (column->type == COLUMN_WHOLE && mark == DECIMAL_LIKELY_POINT)
        mark = DECIMAL_POINT;
    if (!parse_with_unit(column, text, mark, &decimal, err))
        return false;
    out->number = decimal_value(decimal);
    if (decimal.is_percent && column->type != COLUMN_SHARE)
        return error_set(err, "'%.60s' is a percentage; write a plain number", text);
    if (column->type == COLUMN_SHARE && (out->number < 0 || out->number > 1))
        return error_set(err, "'%.60s' is not a share from 0 to 1; write it like 0.2 or 20%%",
                         text);
    if (out->number < 0 || out->number > upper_limit(column))
        return error_set(err, "'%.60s' is not between 0 and %s", text,
                         number_grouped(upper_limit(column), 0).text);
    if (column->type == COLUMN_WHOLE && out->number != floor(out->number))
        return error_set(err, "'%.60s' is not a whole number", text);
    out->whole = (int64_t)out->number;
    return column->type != COLUMN_MONEY || money_from_decimal(decimal, &out->whole) ||
           error_set(err, "'%.60s' is too large an amount", text);
}

static bool parse_signed(const char *text, int64_t *out, struct error *err)
{
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return (!errno && !*end) || error_set(err, "'%.60s' is not a whole number", text);
}

bool record_text_is_blank(const char *text)
{
    static const char *const placeholders[] = {"-",    "n/a",    "#n/a",   "na",
                                               "null", "\u2013", "\u2014", NULL};
    return !text[0] || text_choice(placeholders, text) >= 0;
}

bool record_parse(const struct column *column, const char *text, struct notation notation,
                  struct value *out, struct error *err)
{
    *out = (struct value){.is_blank =
                              column->type == COLUMN_TEXT ? !text[0] : record_text_is_blank(text),
                          .text = text};
    if (out->is_blank)
        return !column->required || error_set(err, "is blank, and every row needs one");
    struct date date = {0};
    int choice = 0;
    bool ok = true;
    switch (column->type) {
    case COLUMN_TEXT:
        return true;
    case COLUMN_DATE:
        ok = date_parse(text, notation.order, &date, err);
        out->whole = date.day;
        return ok;
    case COLUMN_CHOICE:
        ok = choice_parse(column->choices, text, &choice, err);
        out->whole = choice;
        return ok;
    case COLUMN_SIGNED:
        return parse_signed(text, &out->whole, err);
    case COLUMN_ANSWER:
        out->whole = answer_parse(text);
        return out->whole != BLANK || error_set(err, "'%.60s' is not yes or no", text);
    default:
        return parse_number(column, text, notation.mark, out, err);
    }
}
