/* Tells from its description what a Compute Engine SKU prices. */
#include "pricing/gcp.h"

static const struct gcp_series all_series[] = {
    {"a2-highgpu-", "a100", "a2", 0},
    {"a2-megagpu-", "a100", "a2", 0},
    {"a2-ultragpu-", "a100 80 gb", "a2", 375},
    {"a3-highgpu-", "h100 80 gb", "a3", 750},
    {"a3-megagpu-", "h100 80 gb plus|h100 80 gb mega|h100 mega 80 gb", "a3plus", 750},
    {"a3-ultragpu-", "h200 141 gb", "a3ultra", 1500},
    {"a4-highgpu-", "a4 b200 1 slice", NULL, 0},
    {"g2-standard-", "l4", "g2", 0},
};

const struct gcp_series *gcp_series_of(const char *instance)
{
    for (size_t i = 0; i < COUNT_OF(all_series); i++)
        if (text_starts_with(instance, all_series[i].prefix))
            return &all_series[i];
    return NULL;
}

/* What is left once the way of buying and the place are taken out. */
static struct phrase subject_of(struct phrase words)
{
    for (int i = 0; i < words.count; i++)
        if (text_equal(words.words[i], "in"))
            words.count = i;
    phrase_take(&words,
                "commitment v1|attached to spot preemptible vms|attached to preemptible vms|"
                "spot preemptible|preemptible|running|nvidia|tesla|instance");
    return words;
}

struct gcp_sku gcp_classify(const char *description)
{
    struct phrase whole = phrase_of(description);
    if (phrase_has(&whole,
                   "dws|calendar|reserved|sole tenancy|custom|premium|workstation|licensing"))
        return (struct gcp_sku){GCP_NONE};
    struct phrase words = subject_of(whole);
    if (phrase_is(&words, "ssd backed local storage|local ssd"))
        return (struct gcp_sku){GCP_SSD};
    enum gcp_part part = phrase_take(&words, "gpu") ? GCP_GPU : GCP_NONE;
    if (!part && phrase_take(&words, "core|cpu"))
        part = GCP_CORE;
    if (!part && phrase_take(&words, "ram"))
        part = GCP_RAM;
    for (size_t i = 0; part && i < COUNT_OF(all_series); i++) {
        const char *name = part == GCP_GPU ? all_series[i].gpu : all_series[i].host;
        if (name && phrase_is(&words, name))
            return (struct gcp_sku){part, label_printf("%s", name)};
    }
    struct gcp_sku other = {part == GCP_GPU || text_starts_with(description, "Tpu")
                                ? GCP_UNKNOWN_ACCELERATOR
                                : GCP_NONE};
    for (int i = 0; other.part && i < words.count; i++)
        other.name = label_printf("%s%s%s", other.name.text, i ? "-" : "", words.words[i]);
    return other;
}
