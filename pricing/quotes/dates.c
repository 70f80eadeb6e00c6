/* When a quote was made, when it can start, and when it and its credits run out. */
#include <math.h>
#include <string.h>

#include "pricing/quotes/row.h"

enum { MAX_WAIT_DAYS = 3640 };

/* Of "12 weeks", the longer of "6-8 weeks", or a bare number under a heading with a unit. Negative
 * if it is neither. */
static double days_in(struct cell cell, const char *allowed)
{
    struct phrase words = phrase_of(cell.text);
    phrase_take(&words, allowed);
    if (phrase_number(&words, 0) >= 0 &&
        (phrase_take(&words, "to") || strstr(cell.text, "-") || strstr(cell.text, "\u2013")) &&
        words.count <= 3 && phrase_number(&words, 1) > phrase_number(&words, 0))
        phrase_remove(&words, 0, 1);
    struct deal deal = deal_take(&words);
    if (!deal.term_unit && words.count == 1 && period_hours(cell.heading->unit.period)) {
        deal = (struct deal){PURCHASE_BLANK, phrase_number(&words, 0), cell.heading->unit.period};
        words.count = 0;
    }
    double days = deal.term * period_hours(deal.term_unit) / HOURS_PER_DAY;
    return deal.term_unit && !words.count && days <= MAX_WAIT_DAYS && cell.text[0] != '-' ? days
                                                                                          : -1;
}

static struct date quoted_on(const struct quote *quote)
{
    const struct batch *batch = quote->sheet->batch;
    return quote->offer.as_of.day ? quote->offer.as_of : batch_date(batch, batch_file(batch));
}

/* The last month of "Q2 2027" or "H2 2027", as text. */
static struct label last_month_of(const struct phrase *words)
{
    int named = phrase_number(words, 0) > 1000;
    const char *part = words->words[named];
    int months = part[0] == 'q' ? 3 : 6 * (part[0] == 'h');
    return words->count == 2 && months && strlen(part) == 2 && part[1] > '0' && part[1] <= '4'
               ? label_printf("%s-%d", words->words[!named], months * (part[1] - '0'))
               : (struct label){""};
}

/* The latest day that "Q2 2027" or "mid-March 2027" allows, and the first of "Apr-27"; or none. */
static struct date loose_date(const struct quote *quote, const char *text)
{
    struct phrase words = phrase_of(text);
    struct date date = {0};
    struct error ignored;
    int day = phrase_take(&words, "early|beginning") ? 10 : 15 * phrase_take(&words, "mid|middle");
    bool is_late = phrase_take(&words, "end|late");
    phrase_take(&words, "of|the|by|in|cy");
    struct label month = last_month_of(&words);
    int years_ahead = 2000 + (int)double_min(phrase_number(&words, 1), 1e4) -
                      month_of(quoted_on(quote)).index / 12;
    if (month.text[0])
        day = 0;
    else if (words.count == 2 && (day || is_late))
        month = label_printf("%s %s", words.words[0], words.words[1]);
    else if (words.count == 2 && words.words[0][0] > '9' && strchr(text, '-') && years_ahead >= 0 &&
             years_ahead <= 3) {
        month = label_printf("%s 20%s", words.words[0], words.words[1]);
        day = 1;
    }
    if (!date_parse(month.text, DATE_ORDER_UNKNOWN, &date, &ignored))
        return (struct date){0};
    return (struct date){month_first_day(month_plus(month_of(date), !day)).day + day - 1};
}

bool quote_date(struct quote *quote, struct cell cell, struct date *out)
{
    if (!cell.text[0] || quote_says_none(cell) ||
        phrase_text_is(cell.text, "now|immediate|immediately|asap|today|available now|yes|in stock|"
                                  "never|no expiry|on signing"))
        return true;
    double days = days_in(cell, "in|within|valid|for|from issue|from quote date");
    if (days >= 0) {
        *out = (struct date){quoted_on(quote).day + (int)round(days)};
        quote_assume(quote, "'%.60s' is counted from the quote's date, %s", cell.text,
                     date_label(quoted_on(quote)).text);
        return true;
    }
    if (date_parse(cell.text, quote->sheet->notation.order, out, quote->err))
        return true;
    struct date loose = loose_date(quote, cell.text);
    if (loose.day) {
        *out = loose;
        quote_assume(quote, "%.60s: '%.60s' is taken as %s", cell.heading->title, cell.text,
                     date_label(loose).text);
        return true;
    }
    if (cell.heading->is_loose && (!strpbrk(cell.text, "0123456789") || strchr(cell.text, '%')))
        return quote_keep_as_note(quote, cell); /* "Availability: 99.9%" */
    return error_set(
        quote->err, "%.60s: %s%s", cell.heading->title, quote->err->cause,
        strstr(quote->err->cause, "could be") ? ", or give --dates day-first or month-first" : "");
}

static bool read_credits_expire(struct quote *quote)
{
    struct arena *arena = &quote->sheet->batch->arena;
    struct cell cell = quote_cell(quote, QUOTE_CREDITS_EXPIRE);
    double days = days_in(cell, "after|in|within|first|from start|from the start");
    struct date date = {0};
    if (days >= 0) {
        double months = floor(days * HOURS_PER_DAY / HOURS_PER_MEAN_MONTH + 0.2);
        quote->offer.credits_expire = arena_printf(arena, "%s", number_of(months, "month").text);
        return months >= 1 || quote_fail(quote, cell, "is under a month");
    }
    if (!phrase_text_is(cell.text, "end of term|term end|end of contract") &&
        !quote_date(quote, cell, &date))
        return false;
    quote->offer.credits_expire = date.day ? arena_printf(arena, "%s", date_label(date).text) : "";
    return true;
}

static bool read_lead_time(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    struct cell cell = quote_cell(quote, QUOTE_LEAD_TIME);
    if (!cell.text[0])
        return true;
    bool is_at_once =
        quote_says_none(cell) || phrase_text_is(cell.text, "0|in stock|immediate|now");
    double days = is_at_once ? 0 : days_in(cell, "about|from order|aro");
    if (days < 0)
        return quote_fail(quote, cell, "is not one length of time; write it like 12 weeks");
    offer->lead_time_weeks = days / 7;
    if (!offer_is_owned(offer) && !offer->available_from.day && days > 0) {
        offer->available_from = (struct date){quoted_on(quote).day + (int)ceil(days)};
        quote_assume(quote, "the lead time is counted from the quote's date, %s",
                     date_label(quoted_on(quote)).text);
    }
    return true;
}

bool quote_read_dates(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    if (phrase_text_is(grid_cell(quote->row, quote->sheet->positions[QUOTE_START]), "tbd|tbc"))
        quote_assume(quote,
                     "its start is still to be settled, so it is ranked as if it could start now");
    return quote_date(quote, quote_cell(quote, QUOTE_AS_OF), &offer->as_of) &&
           quote_date(quote, quote_cell(quote, QUOTE_START), &offer->available_from) &&
           quote_date(quote, quote_cell(quote, QUOTE_VALID_UNTIL), &offer->valid_until) &&
           read_lead_time(quote) && read_credits_expire(quote);
}
