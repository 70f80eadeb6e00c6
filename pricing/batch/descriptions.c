/* Finds the chip in a description of a machine. The words about the chip are kept, and those about
 * its host are dropped. What is left must then be one chip's name, so a word that could make it
 * another product is always kept. */
#include <ctype.h>
#include <string.h>

#include "base/text/phrase.h"
#include "pricing/batch/names.h"

#define OTHER_PRODUCTS                                                                             \
    "nvl|pcie|mig|slice|slices|fraction|fractional|vgpu|half|quarter|maxq|ti|super|workstation|"   \
    "or|equivalent|equivalents|nvl72"
#define ALIASES "trillium|ironwood|tpu7x|trainium|inferentia|gaudi|trn1|trn2|trn3|inf2"
#define BEFORE_A_CHIP "nvidia|amd|intel|instinct|tesla|geforce|hgx|dgx|blackwell|hopper"
#define OF_THE_HOST                                                                                \
    "ram|ddr|ddr4|ddr5|dram|system|host|nvme|ssd|storage|disk|local|per|infiniband|ib|ndr|xdr|"    \
    "ethernet|roce|nic|nics|network|networking"

/* Writes H100x8, H100:8 and 4*L40S with a word x, and joins what a hyphen would cut. */
static struct phrase words_of(const char *text)
{
    struct buffer spaced = {0};
    for (const char *c = text; *c; c++) {
        bool joins = c > text && isalnum((unsigned char)c[-1]) && isdigit((unsigned char)c[1]);
        bool follows_name = joins && (*c == ':' || ((*c | 0x20) == 'x' && !strchr("tTgG", c[-1])));
        size_t skipped =
            text_starts_with(c, "pcie gen") ? 7 : 4 * (size_t)text_starts_with(c, "pci-e");
        if (text_starts_with(c, "max-q"))
            buffer_printf(&spaced, " maxq ");
        if (*c == '*' || follows_name)
            buffer_printf(&spaced, " x ");
        else if (skipped)
            buffer_printf(&spaced, "%s",
                          skipped == 4 || !(strstr(text, "SXM") || strstr(text, "HGX")) ? " pcie "
                                                                                        : " ");
        else
            buffer_add(&spaced, c, 1);
        c += skipped;
    }
    struct phrase words = phrase_of(buffer_text(&spaced));
    buffer_free(&spaced);
    return words;
}

static bool is_at(const struct phrase *words, int index, const char *choices)
{
    return index >= 0 && index < words->count && phrase_text_is(words->words[index], choices);
}

static bool is_of_a_name(const struct catalog *catalog, const char *word)
{
    for (size_t i = 0; i < catalog->chips.count; i++) {
        struct phrase id = phrase_of(catalog->chips.items[i].id);
        if (phrase_has(&id, word))
            return true;
    }
    return phrase_text_is(word, ALIASES);
}

/* The count that the word at `index` marks, as in 8x H100, H100 x8 or 8 GPUs; or 0. */
static double count_at(const struct phrase *words, const bool *is_name, int index)
{
    int next = index + 1;
    double before = index && !is_name[index - 1] ? phrase_number(words, index - 1) : -1;
    while (is_at(words, next, BEFORE_A_CHIP))
        next++;
    if (is_at(words, index, "gpu|gpus|way"))
        return double_max(0, before);
    if (!is_at(words, index, "x"))
        return 0;
    if (before > 0)
        return next == words->count || is_name[next] || is_at(words, next, "gpu|gpus") ? before : 0;
    bool follows_chip = false;
    for (int i = int_max(0, index - 4); i < index; i++)
        follows_chip |= is_name[i];
    return follows_chip && !is_at(words, index + 2, "node|nodes|server|servers|rack|racks")
               ? double_max(0, phrase_number(words, index + 1))
               : 0;
}

struct description {
    struct buffer name;
    double count;
    double memory_gb;
};

static void mark_names(const struct catalog *catalog, const struct phrase *words, bool *is_name)
{
    for (int i = 0; i < words->count; i++) {
        double number = phrase_number(words, i);
        is_name[i] = is_of_a_name(catalog, words->words[i]) &&
                     (number < 0 || (number > 999 && i && is_name[i - 1]));
    }
}

static struct description describe(const struct catalog *catalog, const char *text)
{
    struct phrase words = words_of(text);
    bool is_name[PHRASE_WORDS + 1] = {false};
    bool has_grace = phrase_has(&words, "gb200|gb300");
    struct description found = {0};
    int last_name = -PHRASE_WORDS;
    mark_names(catalog, &words, is_name);
    for (int i = 0; i < words.count; i++) {
        if (found.count == 0)
            found.count = i == 0 && is_name[1] ? double_max(0, phrase_number(&words, 0))
                                               : count_at(&words, is_name, i);
        if (is_at(&words, i, "gb|g|gib") && found.memory_gb == 0 &&
            !is_at(&words, i + 1, OF_THE_HOST) && (i - last_name <= 5 || is_name[i + 1]))
            found.memory_gb = double_max(0, phrase_number(&words, i - 1));
        last_name = is_name[i] || (i == 0 && is_at(&words, 1, "per")) ? i : last_name;
        bool is_part = has_grace && is_at(&words, i, "b200|b300");
        if ((is_name[i] && !is_part) || is_at(&words, i, OTHER_PRODUCTS "|hgx|dgx") ||
            (is_at(&words, i, "per") && phrase_number(&words, i + 1) > 0 &&
             !is_at(&words, i + 2, "x") && i - last_name <= 3))
            buffer_join(&found.name, " ", words.words[i]);
    }
    return found;
}

bool names_chip_described(const struct catalog *catalog, const char *text, double memory_gb,
                          struct chip_reading *out, struct error *err)
{
    struct error ignored;
    if (names_chip(catalog, text, memory_gb, out, err))
        return true;
    struct description found = describe(catalog, text);
    bool ok = false;
    for (int is_total = 0; !ok && found.name.length && is_total <= (found.count > 1); is_total++) {
        double gb = found.memory_gb / (is_total ? found.count : 1);
        struct label name =
            label_printf("%s%s", found.name.bytes, gb > 0 ? label_printf(" %g GB", gb).text : "");
        ok = names_chip(catalog, name.text, memory_gb, out, &ignored);
    }
    out->count = (int)double_min(found.count, 1e5);
    buffer_free(&found.name);
    return ok;
}
