/* The workbook and the approval memo. Each is a function of a book and its dossier alone. */
#ifndef REPORT_PAPERS_H
#define REPORT_PAPERS_H

#include "report/budget.h"
#include "report/dossier.h"

/* Borrowed. */
struct papers {
    const struct book *book;
    const struct dossier *dossier;
    enum interval by;
};

/* Each writes the file aside and renames it. */
bool papers_save_workbook(const struct papers *papers, const char *path, struct error *err);
bool papers_save_html(const struct papers *papers, const char *path, struct error *err);
bool papers_save_markdown(const struct papers *papers, const char *path, struct error *err);

/* Words that both use. Each adds whole sentences. */
void papers_word_origin(const struct book *book, struct buffer *out);
void papers_word_request(const struct book *book, struct buffer *out);
/* What is in the amount, and what is not. `out` is empty. */
void papers_word_amount(const struct book *book, struct buffer *out);
/* The dossier's notes, and for risks the book's too. */
void papers_notes(const struct papers *papers, enum topic topic, struct lines *out);
/* What all the orders bind you to, in the reporting currency, before tax and credits. */
int64_t papers_committed_cents(const struct book *book);
/* The figures to stack in a chart of cash, of which there is at least one. */
int papers_parts_of_cash(const struct budget *statement, enum figure figures[FIGURE_COUNT]);
/* NULL if there is none. */
const struct book_contract *papers_contract(const struct book *book, int number);

#endif
