/* Bytes into text. */
#include <iconv.h>

#include "base/io/file.h"
#include "tests/support/support.h"

#define HEADER "Vendor,GPU,Term,Price\n"

enum { PIECE_BYTES = 256 * 1024, MAX_FILE_BYTES = 4 * PIECE_BYTES };

static void write_encoded(const char *text, const char *encoding)
{
    static char bytes[4 * MAX_FILE_BYTES];
    char *from = (char *)text;
    char *to = bytes;
    size_t left = strlen(text);
    size_t room = sizeof bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_msg(iconv(converter, &from, &left, &to, &room) == 0, "%s: %.80s", encoding, text);
    iconv_close(converter);
    write_bytes("in.csv", bytes, (size_t)(to - bytes));
}

/* The file's text, or why it is refused. */
static const char *reading(void)
{
    struct buffer text = {0};
    struct error err;
    const char *kept = file_read_text("in.csv", MAX_FILE_BYTES, &text, &err)
                           ? keep_copy(text.bytes)
                           : keep_copy(error_describe(&err).text);
    buffer_free(&text);
    return kept;
}

static void assert_reads_back(const char *text, const char *encoding)
{
    write_encoded(keep("%s%s", text_starts_with(encoding, "UTF-16") ? "\uFEFF" : "", text),
                  encoding);
    const char *read = reading();
    ck_assert_msg(text_equal(read, text), "%s: %.200s reads as %.200s", encoding, text, read);
}

static const char *const encodings[] = {"UTF-8", "WINDOWS-1252", "UTF-16LE", "UTF-16BE"};

/* clang-format off */
static const char *const western[] = {
    "Société Générale", "Café", "Müller", "Größe", "Señor", "España", "São Paulo", "Tromsø",
    "Århus", "Crème", "Bob’s", "“quoted”", "Montréal", "Zürich", "Città", "Éole", "Nuage Privé",
    "Düsseldorf", "Malmö", "Göteborg", "Bogotá", "Querétaro", "Reykjavík", "København",
    "Genève", "Besançon", "Köln", "Luleå", "Hämeenlinna", "Île-de-France", "we’ll confirm",
    "10–20", "Niño", "Forlì", "Côte", "Ångström", "José", "Ísafjörður", "Brasília", "€2", "£2",
    "2 €", "1\u00A0234", "8×", "30°", "½", "• x", "Hôtel", "über", "Sjælland",
};
/* clang-format on */

START_TEST(a_short_sheet_with_one_accent_or_sign_reads_rightly)
{
    for (size_t i = 0; i < COUNT_OF(western); i++)
        assert_reads_back(keep(HEADER "%s,h100,1,2\n", western[i]), encodings[_i]);
}
END_TEST

START_TEST(a_character_may_come_late_and_between_two_pieces)
{
    for (int before = PIECE_BYTES - 3; before <= PIECE_BYTES; before++) {
        assert_reads_back(keep("%*sé2 €", before, ""), encodings[_i]);
        assert_reads_back(keep("ü%*s€", before - 2, ""), encodings[_i]);
    }
}
END_TEST

START_TEST(a_surrogate_pair_may_lie_between_two_pieces)
{
    assert_reads_back(keep("%*s\U0001F600", PIECE_BYTES / 2 - 2, ""), "UTF-16LE");
}
END_TEST

static const struct {
    const char *name;
    const char *encoding;
} foreign[] = {
    {"Яндекс Облако", "WINDOWS-1251"},        {"さくらインターネット", "SHIFT_JIS"},
    {"Łódź Chmura", "WINDOWS-1250"},          {"阿里云", "GBK"},
    {"Türk Bilişim Şirketi", "WINDOWS-1254"}, {"Zürich Café", "MACINTOSH"},
};

START_TEST(another_code_page_is_refused)
{
    write_encoded(keep(HEADER "%s,h100,1,2\n", foreign[_i].name), foreign[_i].encoding);
    assert_contains(reading(), "in.csv: is not text in UTF-8, UTF-16 or Windows-1252");
}
END_TEST

START_TEST(what_cannot_be_decoded_is_refused_with_a_remedy)
{
    write_encoded(HEADER, "UTF-16LE");
    assert_contains(reading(), "if it is UTF-16 with no byte-order mark, save it as UTF-8");
    write_bytes("in.csv", "\xFF\xFEZ\0\xFC", 5);
    assert_contains(reading(), "in.csv: is damaged, or mixes two encodings of text; save it");
    write_file("in.csv", keep("Zürich%*sZ\xFCrich", PIECE_BYTES, ""));
    assert_contains(reading(), "mixes two encodings");
}
END_TEST

START_TEST(a_streamed_feed_is_decoded_too)
{
    write_encoded("InstanceType,AcceleratorName,AcceleratorCount,Price,Region\n"
                  "p5.48xlarge,H100,8,55,Zürich\n",
                  "WINDOWS-1252");
    assert_row(preview("in.csv", "--provider", "aws"), "region=Zürich|usd_per_hour=55.00");
}
END_TEST

SUITE(encodings)
{
    tcase_add_loop_test(tests, a_short_sheet_with_one_accent_or_sign_reads_rightly, 0,
                        COUNT_OF(encodings));
    tcase_add_loop_test(tests, a_character_may_come_late_and_between_two_pieces, 0,
                        COUNT_OF(encodings));
    tcase_add_test(tests, a_surrogate_pair_may_lie_between_two_pieces);
    tcase_add_loop_test(tests, another_code_page_is_refused, 0, COUNT_OF(foreign));
    tcase_add_test(tests, what_cannot_be_decoded_is_refused_with_a_remedy);
    tcase_add_test(tests, a_streamed_feed_is_decoded_too);
}
