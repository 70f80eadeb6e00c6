/* A quote's dates: when it was made, when it can start, and when it and its credits run out. */
#include <math.h>
#include <string.h>

#include "pricing/quote_row.h"

enum { LONGEST_WAIT_DAYS = 3640 };

/* Of "12 weeks", or a bare number under a heading with a unit. Negative if it is neither. */
static double days_in(struct cell cell, const char *allowed)
{
    struct phrase words = phrase_of(cell.text);
    phrase_take(&words, allowed);
    struct deal deal = deal_take(&words);
    if (!deal.term_unit && words.count == 1 && period_hours(cell.heading->unit.period)) {
        deal = (struct deal){PURCHASE_BLANK, phrase_number(&words, 0), cell.heading->unit.period};
        words.count = 0;
    }
    double days = deal.term * period_hours(deal.term_unit) / HOURS_PER_DAY;
    return deal.term_unit && !words.count && days <= LONGEST_WAIT_DAYS && cell.text[0] != '-' ? days
                                                                                              : -1;
}

static struct date quoted_on(const struct quote *quote)
{
    const struct batch *batch = quote->sheet->batch;
    return quote->offer.as_of.day ? quote->offer.as_of : batch_date(batch, batch_file(batch));
}

/* A time such as "30 days" counts from the quote's own date. */
static bool read_date(struct quote *quote, struct cell cell, struct date *out)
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
        !read_date(quote, cell, &date))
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
    if (offer->purchase != PURCHASE_OWNED && !offer->available_from.day && days > 0) {
        offer->available_from = (struct date){quoted_on(quote).day + (int)ceil(days)};
        quote_assume(quote, "the lead time is counted from the quote's date, %s",
                     date_label(quoted_on(quote)).text);
    }
    return true;
}

bool quote_read_dates(struct quote *quote)
{
    struct offer *offer = &quote->offer;
    return read_date(quote, quote_cell(quote, QUOTE_AS_OF), &offer->as_of) &&
           read_date(quote, quote_cell(quote, QUOTE_START), &offer->available_from) &&
           read_date(quote, quote_cell(quote, QUOTE_VALID_UNTIL), &offer->valid_until) &&
           read_lead_time(quote) && read_credits_expire(quote);
}
