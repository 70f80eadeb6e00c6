/* Numbers, money, dates and text. */
#include "tests/support/support.h"

static const struct {
    const char *text;
    enum decimal_mark mark;
    int64_t micros;
} amounts[] = {
    {"0.29", DECIMAL_UNKNOWN, 290000},
    {"$29,200.00", DECIMAL_UNKNOWN, 29200000000},
    {"2,10", DECIMAL_UNKNOWN, 2100000},
    {"1.234,5", DECIMAL_POINT, 1234500000},
    {"1,234", DECIMAL_POINT, 1234000000},
    {"1,234", DECIMAL_COMMA, 1234000},
    {"1.234", DECIMAL_COMMA, 1234000000},
    {"1.234", DECIMAL_LIKELY_POINT, 1234000},
    {"0,125", DECIMAL_UNKNOWN, 125000},
    {"3 100 000", DECIMAL_UNKNOWN, 3100000000000},
    {"3.1M", DECIMAL_UNKNOWN, 3100000000000},
    {"2e3", DECIMAL_UNKNOWN, 2000000000},
    {"49.24 USD", DECIMAL_UNKNOWN, 49240000},
    {"49.240000000000002000001", DECIMAL_UNKNOWN, 49240000},
    {"0.0000005", DECIMAL_UNKNOWN, 1},
    {"-8%", DECIMAL_UNKNOWN, -80000},
};

START_TEST(amounts_are_read_from_their_digits)
{
    struct decimal decimal;
    struct error err;
    int64_t micros = 0;
    ck_assert(decimal_parse(amounts[_i].text, amounts[_i].mark, &decimal, &err) &&
              money_from_decimal(decimal, &micros));
    ck_assert_int_eq(micros, amounts[_i].micros);
}
END_TEST

static const char *const not_numbers[] = {"",      "nan",     "inf",  "0x10",  "1,23,4",
                                          "1.2.3", "call us", "12 3", "1e999", "€2",
                                          "1,234", "1.234",   "--1",  "."};

START_TEST(other_text_is_not_a_number)
{
    struct decimal decimal;
    struct error err;
    ck_assert(!decimal_parse(not_numbers[_i], DECIMAL_UNKNOWN, &decimal, &err));
    assert_contains(err.cause, not_numbers[_i]);
}
END_TEST

START_TEST(money_rounds_halves_away_from_zero)
{
    ck_assert_int_eq(money_scale(5, 1, 2), 3);
    ck_assert_int_eq(money_scale(-5, 1, 2), -3);
    ck_assert_int_eq(money_scale(9000000000000000000, 1000, 3000), 3000000000000000000);
    ck_assert_int_eq(money_charge_cents(49240000, 5952000), 29307648); /* 8 x 744 hours at 49.24 */
    ck_assert_int_eq(money_part(100, 0, 3), 33);
    ck_assert_int_eq(money_part(100, 2, 3), 34);
}
END_TEST

START_TEST(figures_are_written_for_people_and_files)
{
    ck_assert_str_eq(keep("%s", money_cents_plain(-5).text), "-0.05");
    ck_assert_str_eq(keep("%s", money_micros_plain(20800).text), "0.0208");
    ck_assert_str_eq(keep("%s", money_cents_full(-123456789).text), "-$1,234,567.89");
    ck_assert_str_eq(keep("%s", money_cents_compact(241234567).text), "$2.41M");
    ck_assert_str_eq(keep("%s", money_cents_compact(99970000).text), "$1.00M");
    ck_assert_str_eq(keep("%s", number_count(15.6e12).text), "15.6T");
    ck_assert_str_eq(keep("%s", number_count(20000000001).text), "20000000001");
}
END_TEST

static const char *const spellings[] = {"2027-01-31",
                                        "2027/1/31",
                                        "31.01.2027",
                                        "1/31/27",
                                        "31/01/2027",
                                        "Jan 31, 2027",
                                        "31-Jan-27",
                                        "Sunday, 31st of January 2027",
                                        "20270131",
                                        "46418",
                                        "2027-01-31T10:00:00Z",
                                        "1/31/2027 0:00"};

START_TEST(dates_are_read_however_spelled)
{
    struct date date;
    struct error err;
    ck_assert_msg(date_parse(spellings[_i], DATE_ORDER_UNKNOWN, &date, &err), "%s", err.cause);
    ck_assert_int_eq(date.day, 57 * 365 + 14 + 30); /* 57 years, 14 of them leap, and 30 days */
}
END_TEST

START_TEST(doubtful_dates_are_refused)
{
    struct date date;
    struct error err;
    ck_assert(!date_parse("2027-02-29", DATE_ORDER_UNKNOWN, &date, &err));
    ck_assert(!date_parse("soon", DATE_ORDER_UNKNOWN, &date, &err));
    ck_assert(!date_parse("01/02/2027", DATE_ORDER_UNKNOWN, &date, &err));
    assert_contains(err.cause, "2027-01-02 or 2027-02-01");
    ck_assert(date_parse("01/02/2027", DATE_DAY_FIRST, &date, &err));
    ck_assert_str_eq(keep("%s", date_label(date).text), "2027-02-01");
}
END_TEST

START_TEST(months_have_their_real_hours)
{
    ck_assert_int_eq(month_hours((struct month){2027 * 12 + 1}), 672);
    ck_assert_int_eq(month_hours((struct month){2028 * 12 + 1}), 696);
    ck_assert_int_eq(month_hours((struct month){2100 * 12 + 1}), 672);
    for (struct month month = {1990 * 12}; month.index < 2200 * 12; month.index++) {
        ck_assert_int_eq(month_of(month_first_day(month)).index, month.index);
        ck_assert_int_eq(month_of((struct date){month_first_day(month).day - 1}).index,
                         month.index - 1);
    }
}
END_TEST

START_TEST(text_is_measured_in_cells_and_made_safe)
{
    ck_assert_int_eq(text_width("Zürich 東京"), 11);
    ck_assert_uint_eq(text_fit("東京", 3), 3);
    char hostile[] = "a\033[31mb\xC2\x9B\xFF\nc";
    text_make_printable(hostile);
    ck_assert_str_eq(hostile, "a?[31mb?? c");
    char small[3];
    ck_assert(!text_copy(small, sizeof small, "aé"));
    ck_assert_str_eq(small, "a");
}
END_TEST

SUITE(values)
{
    tcase_add_loop_test(tests, amounts_are_read_from_their_digits, 0, COUNT_OF(amounts));
    tcase_add_loop_test(tests, other_text_is_not_a_number, 0, COUNT_OF(not_numbers));
    tcase_add_test(tests, money_rounds_halves_away_from_zero);
    tcase_add_test(tests, figures_are_written_for_people_and_files);
    tcase_add_loop_test(tests, dates_are_read_however_spelled, 0, COUNT_OF(spellings));
    tcase_add_test(tests, doubtful_dates_are_refused);
    tcase_add_test(tests, months_have_their_real_hours);
    tcase_add_test(tests, text_is_measured_in_cells_and_made_safe);
}
