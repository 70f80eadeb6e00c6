/* A struct described as a table of columns. The sheet reader, the store and the reports all work
 * from one such table, so a column is declared once. */
#ifndef BASE_SHEET_RECORD_H
#define BASE_SHEET_RECORD_H

#include "base/text/date.h"
#include "base/text/money.h"

/* A blank is never a zero: it is "" for text, NAN for a double, a zero date, and otherwise this. */
enum { BLANK = -1 };

enum column_type {
    COLUMN_TEXT,   /* const char * */
    COLUMN_WHOLE,  /* int */
    COLUMN_NUMBER, /* double */
    COLUMN_SHARE,  /* double from 0 to 1, which may be written as a percentage */
    COLUMN_SIGNED, /* int64_t of either sign, in the unit that its name says; never blank */
    COLUMN_MONEY,  /* int64_t micro-dollars */
    COLUMN_DATE,   /* struct date */
    COLUMN_CHOICE, /* an enum, named by `choices` */
    COLUMN_ANSWER  /* enum answer */
};

enum answer { ANSWER_BLANK = BLANK, ANSWER_NO, ANSWER_YES };

struct column {
    const char *name;
    size_t offset;
    enum column_type type;
    bool required;              /* the column must be there, and no cell may be blank */
    double max;                 /* numbers run from 0 to this; 0 means 1e15, or 1e9 if whole */
    const char *const *choices; /* NULL-terminated */
    const char *help;
};

/* Starts a column that has the same name as its member. */
#define COLUMN(record, member, kind)                                                               \
    .name = #member, .offset = offsetof(struct record, member), .type = (kind)

struct record_type {
    const char *name; /* plural, and the name of its table in the store */
    const struct column *columns;
    size_t column_count;
    size_t size;
};

/* One cell. Which member counts depends on the column's type. */
struct value {
    bool is_blank;
    const char *text; /* text; also the name of a choice or an answer, when read from a record */
    int64_t whole;    /* whole numbers, money, dates, choices and answers */
    double number;    /* numbers and shares */
};

/* How a sheet writes its numbers and dates. */
struct notation {
    enum decimal_mark mark;
    enum date_order order;
};

/* By name, loosely. NULL if there is none. */
const struct column *record_column(const struct record_type *type, const char *name);
bool column_is_number(const struct column *column);

struct value record_get(const struct column *column, const void *record);
void record_set(const struct column *column, void *record, struct value value);
void record_blank(const struct record_type *type, void *record);
/* Equal records have equal hashes, in every run and release. Blank cells add nothing. */
uint64_t record_hash(const struct record_type *type, const void *record);
/* As a file holds it; nothing for a blank. Text is returned as it is, and the rest in `scratch`. */
const char *record_format(const struct column *column, const void *record, struct label *scratch);
/* Nothing, a dash, n/a and the like. */
bool record_text_is_blank(const char *text);
/* Text values borrow `text`. A number may repeat its column's unit. Errors have no place. */
bool record_parse(const struct column *column, const char *text, struct notation notation,
                  struct value *out, struct error *err);
/* Reads yes, no, true, false, 1 or 0. */
enum answer answer_parse(const char *text);
/* Reads one of `choices`, or explains what would do. */
bool choice_parse(const char *const *choices, const char *text, int *out, struct error *err);

#endif
