/* The two documents that go to an approver: the workbook and the memo. Each is written from a book
 * and a business case alone, so an approved plan gives the same documents on any later day. */
#ifndef REPORT_APPROVAL_DOCUMENTS_H
#define REPORT_APPROVAL_DOCUMENTS_H

#include "finance/budget.h"
#include "report/approval/business_case.h"

/* Borrowed. */
struct documents {
    const struct book *book;
    const struct business_case *business_case;
    enum interval by;
};

/* Each writes a temporary file and renames it, so a failure leaves the old file whole. */
bool documents_save_workbook(const struct documents *documents, const char *path,
                             struct error *err);
bool documents_save_html(const struct documents *documents, const char *path, struct error *err);
bool documents_save_markdown(const struct documents *documents, const char *path,
                             struct error *err);

/* Sentences that both documents use: the date and the currency, and what is asked for. */
void documents_word_origin(const struct book *book, struct buffer *out);
void documents_word_request(const struct book *book, struct buffer *out);
/* What the amount includes and leaves out. `out` must be empty. */
void documents_word_amount(const struct book *book, struct buffer *out);
/* The costs that no figure has. */
void documents_word_omissions(const struct book *book, struct buffer *out);

/* "$2.41M" or "EUR 2.41M", in the reporting currency. */
struct label documents_rounded(const struct book *book, int64_t reported_cents);

/* Adds the business case's notes on a topic. To the risks it adds leases and the exchange rate. */
void documents_notes(const struct documents *documents, enum topic topic, struct lines *out);
/* The figures to stack in a chart of cash, of which there is at least one. */
int documents_parts_of_cash(const struct budget *statement, enum figure figures[FIGURE_COUNT]);
/* NULL if there is none. */
const struct book_contract *documents_contract(const struct book *book, int number);

#endif
