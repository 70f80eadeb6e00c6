#include "pricing/feeds/multicloud.h"

#include <stdlib.h>
#include <string.h>

#include "base/io/file.h"
#include "pricing/batch/names.h"

static const char *known_provider(const struct catalog *names, const char *text, size_t length)
{
    struct label name = label_printf("%.*s", (int)length, text);
    const char *provider = names_provider(names, name.text);
    return provider == name.text ? NULL : provider;
}

bool multicloud_provider(struct batch *batch, const char **provider, struct error *err)
{
    const char *path = batch_file(batch)->name;
    const char *file = file_base_name(path);
    const char *folder = file > path ? file - 1 : file;
    while (folder > path && folder[-1] != '/')
        folder--;
    *provider = batch->options->provider
                    ? names_provider(&batch->names, batch->options->provider)
                    : known_provider(&batch->names, file, strcspn(file, ".-_"));
    if (!*provider)
        *provider = known_provider(&batch->names, folder, strcspn(folder, "/"));
    return *provider || error_at(err, path, 0,
                                 "the catalog does not say whose prices it holds; give --provider");
}

bool multicloud_is_tpu(const char *name)
{
    name += text_starts_with(name, "tpu-") ? 4 : 0;
    return name[0] == 'v' && name[1] >= '2' && name[1] <= '9' && strchr(name, '-');
}

/* A v5p slice is named for its cores, two to a chip. */
static void describe_slice(const char *name, struct instance *out)
{
    static const struct {
        const char *prefix;
        const char *chip;
        int per_chip;
    } kinds[] = {{"v5litepod-", "tpu-v5e", 1}, {"v5p-", "tpu-v5p", 2}, {"v6e-", "tpu-v6e", 1}};
    out->instance = name;
    name += text_starts_with(name, "tpu-") ? 4 : 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (text_starts_with(name, kinds[i].prefix)) {
            out->chip = kinds[i].chip;
            out->chips =
                (int)(strtol(strchr(name, '-') + 1, NULL, 10) % 100000) / kinds[i].per_chip;
        }
    }
}

/* "H100" may be any of three cards, and Nebius's "RTX6000" is the Blackwell one. */
static const char *chip_described(const struct catalog *names, struct described_machine described)
{
    const char *name = described.accelerator;
    struct phrase words = phrase_of(described.instance);
    struct chip_reading reading;
    struct error ignored;
    if (text_equal(described.provider, "nebius") && text_equal(name, "RTX6000"))
        name = "rtx-pro-6000";
    if (text_equal(name, "H100") && phrase_has(&words, "pcie|nvl"))
        name = phrase_has(&words, "nvl") ? "h100-nvl" : "h100-pcie";
    else if (text_equal(name, "H100") && !phrase_has(&words, "sxm|sxm5|hgx|hbm3"))
        return NULL;
    bool is_known = names_chip(names, name, described.memory_gb, &reading, &ignored);
    bool is_part =
        is_known && described.shown_gb > 0 && described.shown_gb < 0.7 * reading.chip->memory_gb;
    return is_known && !is_part && described.memory_gb < 1.15 * reading.chip->memory_gb
               ? reading.chip->id
               : NULL;
}

bool multicloud_machine(struct batch *batch, struct described_machine described,
                        struct instance *out)
{
    const struct instance *known =
        names_instance(&batch->names, described.provider, described.instance);
    double count = strtod(described.count, NULL);
    if (known && text_equal(known->provider, described.provider)) {
        *out = *known;
        return true;
    }
    *out = (struct instance){described.provider, described.instance};
    if (!described.accelerator[0] || !(count > 0 && count < 1e4))
        return false;
    if (multicloud_is_tpu(described.accelerator)) {
        describe_slice(described.accelerator, out);
    } else if (count == (int)count) {
        out->chip = chip_described(&batch->names, described);
        out->chips = (int)count;
    }
    if (!out->chip || out->chips < 1 || out->chips > 10000 || !out->instance[0]) {
        feed_report_unknown(batch, described.provider,
                            out->instance[0] ? out->instance : described.accelerator);
        return false;
    }
    batch_note_once(batch,
                    "%s: instances that are not in the catalog are taken as it describes them, "
                    "with a relative's network",
                    batch_file(batch)->name);
    return true;
}
