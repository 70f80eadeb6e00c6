/* Calendar days and months, in UTC. Nothing here reads the clock. */
#ifndef BASE_TEXT_DATE_H
#define BASE_TEXT_DATE_H

#include "base/error.h"
#include "base/text.h"

struct date {
    int day; /* since 1970-01-01; 0 is a blank date */
};

struct month {
    int index; /* year x 12 + month - 1 */
};

/* How the dates around this one are written. It settles 01/02/2027. */
enum date_order { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST };

struct date date_from_parts(int year, int month, int day);
struct date date_from_unix(int64_t seconds);
struct date date_from_serial(int spreadsheet_day);
/* Reads 2027-01-31, 31.01.2027, 1/31/27, "Jan 31, 2027", a spreadsheet's day number and the like,
 * from 1990 to 2199. A time after it is ignored. A month alone means its first day. */
bool date_parse(const char *text, enum date_order order, struct date *out, struct error *err);
/* Reads a moment as seconds since 1970, UTC: a date as above, perhaps with a time and an offset, as
 * in 2027-01-31T09:30:00.25+01:00 or "1/31/27 9:30 PM". */
bool moment_parse(const char *text, enum date_order order, double *unix_s, struct error *err);
/* A count since 1970 in seconds, or in milliseconds, microseconds or nanoseconds, as seconds. NAN
 * if it is none of those from 2001 on. */
double moment_from_epoch(double count);
/* The order of day and month, if the text can be read in only one way. */
enum date_order date_order_shown(const char *text);
struct label date_label(struct date date); /* 2027-01-31, or nothing for a blank */

struct month month_of(struct date date);
struct month month_plus(struct month month, int count);
struct date month_first_day(struct month month);
int month_hours(struct month month);
struct label month_label(struct month month); /* 2027-01 */

#endif
