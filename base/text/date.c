#include "base/text/date.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_YEAR = 1990, LAST_YEAR = 2199, SPREADSHEET_DAY_OF_1970 = 25569 };

static int days_before_year(int year)
{
    int past = year - 1;
    return past * 365 + past / 4 - past / 100 + past / 400;
}

struct date date_from_parts(int year, int month, int day)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    bool is_leap = days_before_year(year + 1) - days_before_year(year) == 366;
    int in_year = days_before[month - 1] + (is_leap && month > 2) + day - 1;
    return (struct date){days_before_year(year) - days_before_year(1970) + in_year};
}

struct date date_from_unix(int64_t seconds)
{
    return (struct date){(int)(seconds / 86400)};
}

struct date date_from_serial(int spreadsheet_day)
{
    return (struct date){spreadsheet_day - SPREADSHEET_DAY_OF_1970};
}

struct month month_plus(struct month month, int count)
{
    return (struct month){month.index + count};
}

struct date month_first_day(struct month month)
{
    return date_from_parts(month.index / 12, month.index % 12 + 1, 1);
}

struct month month_of(struct date date)
{
    struct month month = {1970 * 12 + (int)(date.day / 30.436875) + 1}; /* never too early */
    while (month_first_day(month).day > date.day)
        month.index--;
    return month;
}

int month_hours(struct month month)
{
    return (month_first_day(month_plus(month, 1)).day - month_first_day(month).day) * HOURS_PER_DAY;
}

struct label month_label(struct month month)
{
    return label_printf("%04d-%02d", month.index / 12, month.index % 12 + 1);
}

struct label date_label(struct date date)
{
    if (!date.day)
        return (struct label){""};
    struct month month = month_of(date);
    return label_printf("%04d-%02d-%02d", month.index / 12, month.index % 12 + 1,
                        date.day - month_first_day(month).day + 1);
}

/* A written date, cut into its numbers and the month's name if it has one. */
struct pieces {
    int count;
    int value[3];
    size_t digits[3];
    int named_month;
    bool dotted;
};

static int word_index(const char *const *words, const char *text, size_t length, size_t shortest)
{
    for (int i = 0; words[i]; i++)
        if (length >= shortest && strncasecmp(words[i], text, length) == 0)
            return i;
    return -1;
}

static bool take_word(const char *text, size_t length, struct pieces *pieces)
{
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    static const char *const fillers[] = {"monday", "tuesday",  "wednesday", "thursday",
                                          "friday", "saturday", "sunday",    "st",
                                          "nd",     "rd",       "of",        NULL};
    int month = word_index(months, text, length, 3);
    if (month < 0 || pieces->named_month)
        return word_index(fillers, text, length, 2) >= 0;
    pieces->named_month = month + 1;
    return true;
}

static bool starts_time(const char *text)
{
    size_t hour = strspn(text + (*text == 'T'), "0123456789");
    return hour >= 1 && hour <= 2 && text[(*text == 'T') + hour] == ':';
}

static bool cut(const char *text, struct pieces *pieces)
{
    *pieces = (struct pieces){0};
    while (*text && !starts_time(text)) {
        size_t digits = strspn(text, "0123456789");
        size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
        if (digits) {
            if (pieces->count == 3 || digits > 8)
                return false;
            pieces->value[pieces->count] = (int)strtol(text, NULL, 10);
            pieces->digits[pieces->count++] = digits;
        } else if (letters ? !take_word(text, letters, pieces) : !strchr("-/., ", *text)) {
            return false;
        }
        pieces->dotted |= *text == '.';
        text += digits + letters ? digits + letters : 1;
    }
    return true;
}

/* The day, or a blank if there is no such day. */
static struct date checked(int year, int month, int day)
{
    year += year < 100 ? 2000 : 0;
    if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > 12 || day < 1 ||
        day > month_hours((struct month){year * 12 + month - 1}) / HOURS_PER_DAY)
        return (struct date){0};
    return date_from_parts(year, month, day);
}

static struct date read_named(const struct pieces *p)
{
    bool year_first = p->digits[0] == 4;
    if (p->count == 1 && year_first)
        return checked(p->value[0], p->named_month, 1);
    if (p->count != 2)
        return (struct date){0};
    return checked(p->value[!year_first], p->named_month, p->value[year_first]);
}

static struct date read_pieces(const struct pieces *p, bool day_first)
{
    const int *v = p->value;
    if (p->named_month)
        return read_named(p);
    if (p->count == 1 && p->digits[0] == 8)
        return checked(v[0] / 10000, v[0] / 100 % 100, v[0] % 100);
    if (p->count == 1 && v[0] > 32874 && v[0] <= 99999)
        return date_from_serial(v[0]);
    if (p->count >= 2 && p->digits[0] == 4)
        return checked(v[0], v[1], p->count == 3 ? v[2] : 1);
    if (p->count == 2 && p->digits[1] == 4)
        return checked(v[1], v[0], 1);
    if (p->count != 3)
        return (struct date){0};
    return day_first || p->dotted ? checked(v[2], v[1], v[0]) : checked(v[2], v[0], v[1]);
}

enum date_order date_order_shown(const char *text)
{
    struct pieces pieces;
    if (!cut(text, &pieces))
        return DATE_ORDER_UNKNOWN;
    bool day_first = read_pieces(&pieces, true).day;
    if (day_first == (read_pieces(&pieces, false).day != 0))
        return DATE_ORDER_UNKNOWN;
    return day_first ? DATE_DAY_FIRST : DATE_MONTH_FIRST;
}

bool date_parse(const char *text, enum date_order order, struct date *out, struct error *err)
{
    struct pieces pieces;
    bool is_cut = cut(text, &pieces);
    struct date day_first = is_cut ? read_pieces(&pieces, true) : (struct date){0};
    struct date month_first = is_cut ? read_pieces(&pieces, false) : (struct date){0};
    if (!day_first.day && !month_first.day)
        return error_set(err, "'%.60s' is not a date; write it like 2027-01-31", text);
    bool ambiguous = day_first.day && month_first.day && day_first.day != month_first.day;
    if (ambiguous && order == DATE_ORDER_UNKNOWN)
        return error_set(err, "'%.60s' could be %s or %s; write the one that you mean", text,
                         date_label(month_first).text, date_label(day_first).text);
    *out = !month_first.day || (ambiguous && order == DATE_DAY_FIRST) ? day_first : month_first;
    return true;
}
