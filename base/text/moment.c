/* Times of day, for logs. They come by the hundred million, so the ISO form is read in place. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/common.h"
#include "base/text/date.h"

/* Moves past so many digits at most. -1 if there are none. */
static int take_digits(const char **text, int most)
{
    int value = isdigit((unsigned char)**text) ? 0 : -1;
    for (; most-- > 0 && isdigit((unsigned char)**text); ++*text)
        value = 10 * value + (**text - '0');
    return value;
}

static bool take(const char **text, char wanted)
{
    bool has = **text == wanted;
    *text += has;
    return has;
}

/* The seconds by which a zone is ahead of UTC; NAN if the text is no zone. */
static double zone_s(const char *text)
{
    text += strspn(text, " ");
    if (text_starts_with(text, "UTC") || text_starts_with(text, "GMT"))
        text += 3;
    take(&text, 'Z');
    int sign = take(&text, '-') ? -1 : take(&text, '+');
    int hours = sign ? take_digits(&text, 2) : 0;
    take(&text, ':');
    int minutes = int_max(0, take_digits(&text, 2));
    return hours < 0 || (*text && !text_equal(text, " UTC")) ? (double)NAN
                                                             : sign * (hours * 60.0 + minutes) * 60;
}

/* From midnight, UTC; NAN if the text is no time of day. */
static double clock_s(const char *text)
{
    int hours = take_digits(&text, 2);
    int minutes = take(&text, ':') ? take_digits(&text, 2) : -1;
    double seconds = take(&text, ':') ? take_digits(&text, 2) : 0;
    double place = take(&text, '.') || take(&text, ',') ? 0.1 : 0;
    while (place > 0 && isdigit((unsigned char)*text)) {
        seconds += place * (*text++ - '0');
        place /= 10;
    }
    text += *text == ' ';
    if (hours >= 1 && hours <= 12 &&
        (text_starts_with(text, "am") || text_starts_with(text, "pm"))) {
        hours = hours % 12 + (text_starts_with(text, "pm") ? 12 : 0);
        text += 2;
    }
    if (hours < 0 || hours > 24 || minutes < 0 || minutes > 59 || seconds < 0 || seconds >= 61)
        return NAN;
    return (hours * 60.0 + minutes) * 60 + seconds - (*text ? zone_s(text) : 0);
}

static bool take_iso_date(const char **text, struct date *out)
{
    const char *at = *text;
    int year = take_digits(&at, 4);
    int month = take(&at, '-') ? take_digits(&at, 2) : 0;
    int day = take(&at, '-') ? take_digits(&at, 2) : 0;
    if (year < 1990 || year > 2199 || month < 1 || month > 12 || day < 1 || day > 28 ||
        (*at != 'T' && *at != ' '))
        return false;
    *out = date_from_parts(year, month, day);
    *text = at + 1;
    return true;
}

bool moment_parse(const char *text, enum date_order order, double *unix_s, struct error *err)
{
    const char *clock = text;
    struct date date;
    if (!take_iso_date(&clock, &date)) {
        clock = strchr(text, ':');
        while (clock && clock > text && isdigit((unsigned char)clock[-1]))
            clock--;
        int length = clock ? (int)(clock - text) : (int)strlen(text);
        while (clock && length > 0 && strchr("T ,", text[length - 1]))
            length--;
        if (!date_parse(label_printf("%.*s", length, text).text, order, &date, err))
            return false;
    }
    *unix_s = (double)date.day * HOURS_PER_DAY * SECONDS_PER_HOUR + (clock ? clock_s(clock) : 0);
    return !isnan(*unix_s) ||
           error_set(err, "'%.60s' is not a time; write it like 2027-01-31T09:30:00Z", text);
}

double moment_from_epoch(double count)
{
    const double earliest_s = 1e9; /* in 2001 */
    for (int tries = 0; tries < 4; tries++) {
        if (count >= earliest_s && count < 7 * earliest_s)
            return count;
        count /= 1000;
    }
    return NAN;
}
