#include "report/approval/documents.h"

#include <string.h>

/* 1.10, or 0.0067 */
static struct label rate_label(double usd_rate)
{
    struct label exact = number_exact(usd_rate);
    const char *point = strchr(exact.text, '.');
    return point && strlen(point) > 2 ? exact : label_printf("%.2f", usd_rate);
}

void documents_word_origin(const struct book *book, struct buffer *out)
{
    const struct book_head *head = &book->head;
    buffer_printf(out, "Prepared on %s, for %s from %s. ", date_label(head->made_on).text,
                  number_of(head->horizon_months, "month").text,
                  month_label(month_of(head->start)).text);
    if (book_is_in_dollars(book))
        buffer_printf(out, "Amounts are in US dollars.");
    else
        buffer_printf(out, "Amounts are in %s, at $%s to one; those marked $ are in US dollars.",
                      head->currency, rate_label(head->usd_rate).text);
    if (head->fiscal_year_start == 1)
        return;
    struct month last = month_of(book_month(book, 0));
    while (period_of(book, BY_YEAR, month_first_day(month_plus(last, 1))) == 0)
        last = month_plus(last, 1);
    buffer_printf(out, " %s ends with %s.", period_label(book, BY_YEAR, 0).text,
                  month_label(last).text);
}

struct label documents_rounded(const struct book *book, int64_t reported_cents)
{
    struct label dollars = money_cents_compact(reported_cents);
    return book_is_in_dollars(book)
               ? dollars
               : label_printf("%.3s %s%.20s", book->head.currency, reported_cents < 0 ? "-" : "",
                              strchr(dollars.text, '$') + 1);
}

void documents_word_request(const struct book *book, struct buffer *out)
{
    buffer_printf(out, "Approve %s for option %d: %s.",
                  documents_rounded(book, book_totals(book).requested_cents).text, book->head.rank,
                  book->head.option);
}

static bool has_category(const struct book *book, enum category category)
{
    for (size_t i = 0; i < book->rows.count; i++)
        if (book_row_is(&book->rows.items[i], category))
            return true;
    return false;
}

void documents_word_omissions(const struct book *book, struct buffer *out)
{
    static const struct {
        enum category unless;
        const char *words;
    } optional[] = {{CATEGORY_STORAGE, "storage"},
                    {CATEGORY_EGRESS, "data sent out"},
                    {CATEGORY_STAFF, "staff"}};
    buffer_printf(out, "Not included: %s, network transit, freight, duties, insurance, ",
                  has_category(book, CATEGORY_SUPPORT) ? "support plans beyond those costed"
                                                       : "support plans");
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (!has_category(book, optional[i].unless))
            buffer_printf(out, "%s, ", optional[i].words);
    buffer_printf(out, "software licences and the work of moving.");
}

static void word_surcharges(const struct book *book, int64_t cents, struct buffer *out)
{
    const struct book_head *head = &book->head;
    buffer_printf(out, " That includes %s of ", documents_rounded(book, cents).text);
    if (head->tax_share > 0)
        buffer_printf(out, "tax at %g%%%s", 100 * head->tax_share,
                      head->contingency_share > 0 ? " and " : "");
    if (head->contingency_share > 0)
        buffer_printf(out, "contingency at %g%%", 100 * head->contingency_share);
    buffer_printf(out, ", which the comparisons leave out.");
}

void documents_word_amount(const struct book *book, struct buffer *out)
{
    struct book_totals totals = book_totals(book);
    buffer_printf(out, "The exact request is %s.", book_amount(book, totals.requested_cents).text);
    if (totals.surcharge_cents)
        word_surcharges(book, totals.surcharge_cents, out);
    if (!(book->head.tax_share > 0))
        buffer_join(out, " ", "No tax is included.");
    if (totals.total_cents != totals.requested_cents)
        buffer_printf(out,
                      " Resale, forecast at %s, is not counted in the request; with it the net "
                      "cost is %s.",
                      documents_rounded(book, totals.requested_cents - totals.total_cents).text,
                      documents_rounded(book, totals.total_cents).text);
}

void documents_notes(const struct documents *documents, enum topic topic, struct lines *out)
{
    const struct book *book = documents->book;
    for (size_t i = 0; i < documents->business_case->notes.count; i++)
        if (documents->business_case->notes.items[i].topic == topic)
            lines_add(out, "%s", documents->business_case->notes.items[i].text);
    if (topic != TOPIC_RISK)
        return;
    for (size_t i = 0; i < book->contracts.count; i++)
        if (book->contracts.items[i].lease_review == ANSWER_YES)
            lines_add(out, "Have this reviewed as a lease (ASC 842, IFRS 16): %s.",
                      book->contracts.items[i].description);
    if (!book_is_in_dollars(book))
        lines_add(out, "Prices are costed in US dollars, so the amount in %s moves with the rate.",
                  book->head.currency);
}

const struct book_contract *documents_contract(const struct book *book, int number)
{
    for (size_t i = 0; i < book->contracts.count; i++)
        if (book->contracts.items[i].number == number)
            return &book->contracts.items[i];
    return NULL;
}

/* With financing, opex and capex would show money that is not yet paid. */
int documents_parts_of_cash(const struct budget *statement, enum figure figures[FIGURE_COUNT])
{
    const struct budget_line *lines = statement->lines.items;
    bool is_financed = !budget_line_is_empty(statement, &lines[FIGURE_FINANCING]);
    int count = 0;
    figures[count++] = is_financed ? FIGURE_REQUESTED : FIGURE_OPEX;
    if (!is_financed && !budget_line_is_empty(statement, &lines[FIGURE_CAPEX]))
        figures[count++] = FIGURE_CAPEX;
    if (!budget_line_is_empty(statement, &lines[FIGURE_RESALE]))
        figures[count++] = FIGURE_RESALE;
    return count;
}
