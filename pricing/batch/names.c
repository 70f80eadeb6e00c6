#include "pricing/batch/names.h"

#include <math.h>

#include "base/text/phrase.h"

const char *names_provider(const struct catalog *catalog, const char *written)
{
    static const struct {
        const char *provider;
        const char *names;
    } known[] = {
        {"aws", "aws|amazon|amazon web services|amazon web services aws|amazon aws|aws ec2|"
                "amazon ec2|ec2"},
        {"gcp",
         "gcp|google|google platform|google gcp|google platform gcp|google compute engine|gce"},
        {"azure", "azure|microsoft|microsoft azure|ms azure"},
        {"oci", "oci|oracle|oracle infrastructure|oracle oci|oracle infrastructure oci"},
        {"coreweave", "coreweave|core weave"},
        {"lambda", "lambda|lambda labs|lambdalabs"},
        {"nebius", "nebius"},
        {"crusoe", "crusoe|crusoe energy"},
        {"runpod", "runpod|run pod"},
        {"vast", "vast|vastai"},
    };
    const char *previous = NULL; /* a provider's rows lie together, and share their text */
    for (size_t i = 0; i < catalog->instances.count; i++) {
        const char *provider = catalog->instances.items[i].provider;
        if (provider != previous && text_same_name(provider, written))
            return provider;
        previous = provider;
    }
    struct phrase phrase = phrase_of(written);
    phrase_take(&phrase, "inc|llc|ltd|corp|corporation|emea|sarl|cloud|ai");
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (phrase_is(&phrase, known[i].names))
            return known[i].provider;
    return written;
}

const struct instance *names_instance(const struct catalog *catalog, const char *provider,
                                      const char *written)
{
    const struct instance *found = NULL;
    for (size_t i = catalog->instances.count; written[0] && i-- > 0;) {
        const struct instance *instance = &catalog->instances.items[i];
        const char *name = instance->instance;
        if (!text_same_name(name, written) &&
            !(name[0] == 'S' && text_starts_with(name, "Standard_") &&
              text_same_name(name + 9, written)))
            continue;
        if (text_same_name(instance->provider, provider))
            return instance;
        /* A cloud's names are its own wherever they are resold. "hgx-h100" is anyone's. */
        if (!found && text_choice((const char *const[]){"aws", "azure", "gcp", "oci", NULL},
                                  instance->provider) >= 0)
            found = instance;
    }
    return found;
}

/* Removes a number that stands before `after`, or behind `before`, and returns it or 0. */
static double take_number(struct phrase *phrase, const char *before, const char *after)
{
    for (int i = 0; i + 1 < phrase->count; i++) {
        double number = -1;
        if (after && phrase_text_is(phrase->words[i + 1], after))
            number = phrase_number(phrase, i);
        if (number < 0 && before && text_equal(phrase->words[i], before))
            number = phrase_number(phrase, i + 1);
        if (number > 0) {
            phrase_remove(phrase, i, 2);
            return number;
        }
    }
    return 0;
}

/* Writes each chip's name in one way, and cuts "x8" into two words. */
static struct phrase tidy(const char *written)
{
    static const struct {
        const char *other;
        const char *usual;
    } spellings[] = {{"pci e", "pcie"},
                     {"trillium", "tpu v6e"},
                     {"ironwood", "tpu v7"},
                     {"tpu7x", "tpu v7"},
                     {"v5litepod|v5 lite", "v5e"},
                     {"trainium 2|trn2", "trainium2"},
                     {"trainium 3|trn3", "trainium3"},
                     {"trainium 1|trainium|trn1", "trainium1"},
                     {"inferentia 2|inf2", "inferentia2"},
                     {"gaudi 3", "gaudi3"},
                     {"rtxpro6000", "rtx pro 6000"},
                     {"rtx4090", "rtx 4090"},
                     {"rtx5090", "rtx 5090"},
                     {"x8", "x 8"},
                     {"x4", "x 4"},
                     {"x2", "x 2"},
                     {"x1", "x 1"},
                     {"nvl 72", "nvl72"}};
    struct phrase phrase = phrase_of(written);
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (phrase_take(&phrase, spellings[i].other))
            buffer_join(&text, " ", spellings[i].usual);
    for (int i = 0; i < phrase.count; i++)
        buffer_join(&text, " ", phrase.words[i]);
    phrase = phrase_of(buffer_text(&text));
    buffer_free(&text);
    return phrase;
}

/* Vendors quote a Blackwell's memory before or after what is set aside. */
bool names_memory_agrees(const struct chip *chip, double memory_gb)
{
    return memory_gb <= 0 || fabs(memory_gb / chip->memory_gb - 1) < 0.1;
}

/* How many words of the chip's id are there if all are, else 0. Memory stands for its number. */
static int words_matched(const struct chip *chip, struct phrase *phrase, double memory_gb)
{
    struct phrase id = phrase_of(chip->id);
    for (int i = 0; i < id.count; i++) {
        bool is_memory = phrase_number(&id, i) == chip->memory_gb;
        if (!phrase_take(phrase, id.words[i]) && !(is_memory && memory_gb > 0))
            return 0;
    }
    return names_memory_agrees(chip, memory_gb) ? id.count : 0;
}

static bool report_unknown(const struct catalog *catalog, const char *written,
                           const struct phrase *phrase, struct error *err)
{
    struct buffer near = {0};
    for (size_t i = 0; catalog->chips.items && i < catalog->chips.count; i++) {
        const char *id = catalog->chips.items[i].id;
        if (phrase_has(phrase, phrase_of(id).words[0]))
            buffer_join(&near, " or ", id);
    }
    if (near.length)
        error_fill(err, "", 0,
                   "chip '%.60s' could be %s, or something else; say which with --map '%.60s=CHIP'",
                   written, near.bytes, written);
    else if (!catalog_unknown_chip(catalog, written, err))
        error_fill(err, "", 0, "%s; name a known one with --map '%.60s=CHIP', or import the chip",
                   err->cause, written);
    buffer_free(&near);
    return false;
}

/* Words that describe a chip or its host without making it another product. */
static void take_harmless(struct phrase *phrase, const struct chip *chip)
{
    struct phrase name = phrase_of(chip->name);
    for (int i = 0; i < name.count; i++)
        phrase_take(phrase, name.words[i]);
    phrase_take(
        phrase,
        "nvidia|amd|intel|google|aws|tesla|geforce|instinct|tensor core|gpu|gpus|cloud|"
        "accelerator|accelerators|sxm 4|sxm 5|sxm 6|sxm|sxm2|sxm4|sxm5|sxm6|oam|hbm|hbm2|"
        "hbm2e|hbm3|hbm3e|ampere|ada|hopper|blackwell|ultra|grace|superchip|nvlink|nvswitch|"
        "infiniband|ib|ndr|xdr|roce|with|node|nodes|server|servers|system|systems|rack|"
        "racks|cluster|instance|bare metal|baremetal|liquid|air|cooled|edition|x");
}

bool names_chip(const struct catalog *catalog, const char *written, double memory_gb,
                struct chip_reading *out, struct error *err)
{
    *out = (struct chip_reading){.chip = catalog_chip(catalog, written)};
    if (out->chip)
        return true;
    struct phrase phrase = tidy(written);
    double named_gb = take_number(&phrase, NULL, "gb|g|gib");
    out->count = (int)double_min(take_number(&phrase, "x", "x|gpu|gpus|way"), 1e5);
    out->is_board = phrase_take(&phrase, "hgx|dgx");
    struct phrase rest = phrase;
    int max = 0;
    for (size_t i = catalog->chips.items ? catalog->chips.count : 0; i-- > 0;) {
        struct phrase left = phrase;
        int matched =
            words_matched(&catalog->chips.items[i], &left, named_gb > 0 ? named_gb : memory_gb);
        if (matched > max) {
            max = matched;
            rest = left;
            out->chip = &catalog->chips.items[i];
        }
    }
    if (out->chip) {
        bool has_card_twin = out->chip->family <= FAMILY_AMPERE || out->chip->scale_up_domain <= 2;
        out->is_pcie_card =
            has_card_twin && phrase_take(&rest, "pcie") && out->chip->scale_up_domain > 2;
        take_harmless(&rest, out->chip);
    }
    return (out->chip && !rest.count) || report_unknown(catalog, written, &phrase, err);
}
