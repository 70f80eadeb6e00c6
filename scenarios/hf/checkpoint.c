/* How a checkpoint stores its weights: their format, and the layers that it leaves at 16 bits. */
#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/hf/config.h"
#include "scenarios/hf/keys.h"

enum part { PART_MIXER, PART_DENSE, PART_EXPERTS, PART_KINDS };
enum { MAX_REGEX_BYTES = 200 };

/* A part is judged by the last of its matrices, under each name that families give it. */
static const char *const *module_names(struct hf_config *c, enum part part)
{
    static const char *const attention[] = {"self_attn.o_proj", "attn.o_proj", "mixer.o_proj",
                                            NULL};
    static const char *const recurrent[] = {"linear_attn.out_proj", "mixer.out_proj",
                                            "mamba.out_proj", "self_attn.o_proj", NULL};
    static const char *const dense[] = {"mlp.down_proj", "feed_forward.down_proj",
                                        "mixer.down_proj", NULL};
    static const char *const shared[] = {"mlp.shared_experts.down_proj",
                                         "mlp.shared_expert.down_proj",
                                         "mixer.shared_experts.down_proj",
                                         "feed_forward.shared_expert.down_proj",
                                         "block_sparse_moe.shared_experts.down_proj",
                                         NULL};
    static const char *const experts[] = {"mlp.experts.0.down_proj", "mixer.experts.0.down_proj",
                                          "feed_forward.experts.0.down_proj",
                                          "block_sparse_moe.experts.0.w2", NULL};
    static const char *const beside_dense[] = {"experts.0.down_proj", NULL};
    const struct hf_layer *layer = &c->layer;
    bool attends = layer->mixer == MIXER_FULL || layer->mixer == MIXER_WINDOW;
    bool has_experts = layer->feed_forward == FEED_FORWARD_EXPERTS;
    if (part == PART_MIXER)
        return layer->mixer == MIXER_NONE ? NULL : attends ? attention : recurrent;
    if (has_experts && hf_flag(c, "enable_moe_block"))
        return part == PART_EXPERTS ? beside_dense : dense;
    if (has_experts)
        return part == PART_EXPERTS ? experts : shared;
    return part == PART_DENSE && layer->feed_forward == FEED_FORWARD_DENSE ? dense : NULL;
}

/* One part of one layer. */
struct module {
    int layer;
    enum part part;
    const char *const *names;
    bool is_wide;
};

struct modules {
    struct module *items;
    size_t count;
    size_t capacity;
};

/* Counted repeats and back-references can take the matcher for ever, and name no layers. */
static bool compile(const char *pattern, regex_t *out)
{
    return strlen(pattern) <= MAX_REGEX_BYTES && !strchr(pattern, '{') && !strstr(pattern, "\\1") &&
           regcomp(out, pattern, REG_EXTENDED | REG_NOSUB) == 0;
}

/* A pattern is a regular expression after "re:", or else a module or one that holds it, with stars.
 * Families differ in what comes before "layers", so that is left out on both sides. */
static void mark_wide(const char *pattern, struct modules *modules)
{
    regex_t regex;
    bool is_regex = text_starts_with(pattern, "re:");
    if (strstr(pattern, "vis") || strstr(pattern, "audio") || strstr(pattern, "mtp") ||
        (is_regex && !compile(pattern + strlen("re:"), &regex)))
        return;
    const char *layers = strstr(pattern, "layers.");
    char *end = NULL;
    long only_layer = layers && !is_regex ? strtol(layers + strlen("layers."), &end, 10) : 0;
    bool is_of_one_layer = end && *end == '.' && isdigit((unsigned char)end[-1]);
    struct label glob = label_printf("*.%s.*", layers ? layers : pattern);
    for (struct module *m = modules->items; m < modules->items + modules->count; m++) {
        if (is_of_one_layer && m->layer != only_layer)
            continue;
        for (const char *const *name = m->names; *name && !m->is_wide; name++) {
            struct label path =
                label_printf("model.layers.%d.%s%s", m->layer, *name, is_regex ? "" : ".");
            m->is_wide = is_regex ? !regexec(&regex, path.text, 0, NULL, 0)
                                  : !fnmatch(glob.text, path.text, 0);
        }
    }
    if (is_regex)
        regfree(&regex);
}

static struct modules list_modules(struct hf_config *c, const cJSON *wide_patterns)
{
    struct modules modules = {0};
    for (int n = 0; n < c->layer_count; n++) {
        hf_enter_layer(c, n);
        for (enum part part = PART_MIXER; part < PART_KINDS; part++)
            if (module_names(c, part))
                LIST_APPEND(&modules, ((struct module){n, part, module_names(c, part)}));
    }
    for (const cJSON *entry = wide_patterns ? wide_patterns->child : NULL; entry;
         entry = entry->next)
        if (cJSON_IsString(entry) && modules.count)
            mark_wide(entry->valuestring, &modules);
    return modules;
}

static const cJSON *find_quantization(const struct hf_config *c)
{
    const cJSON *side = hf_member(c->document.root, HF_SIDE_KEY);
    const cJSON *const places[] = {hf_member(c->document.root, "quantization_config"),
                                   hf_member(c->keys, "quantization_config"),
                                   hf_member(side, "quantization"), side};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (cJSON_IsObject(places[i]))
            return places[i];
    return NULL;
}

/* The format, and the bits that a quantized weight takes with its share of the scales. */
struct storage {
    enum format format;
    double bits;
};

static struct storage storage_by_name(const char *name)
{
    static const struct {
        const char *mark;
        struct storage storage;
    } marks[] = {{"*mxfp4*", {FORMAT_FP4, 4.25}}, {"*fp4*", {FORMAT_FP4, 4.5}},
                 {"*w4a*", {FORMAT_INT4, 4.25}},  {"*int4*", {FORMAT_INT4, 4.25}},
                 {"*fp8*", {FORMAT_FP8, 8}},      {"*w8a8*", {FORMAT_INT8, 8}},
                 {"*int8*", {FORMAT_INT8, 8}}};
    struct label lower = label_printf("%s", name);
    for (char *letter = lower.text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (!fnmatch(marks[i].mark, lower.text, 0))
            return marks[i].storage;
    return (struct storage){FORMAT_BLANK};
}

static struct storage storage_of(struct hf_config *c, const cJSON *quantization)
{
    const cJSON *groups = hf_member(quantization, "config_groups");
    const cJSON *weights = groups ? hf_member(groups->child, "weights") : quantization;
    int bits = hf_whole_of(c, hf_member(weights, "num_bits bits w_bit"), 0);
    bits = cJSON_IsTrue(hf_member(quantization, "load_in_4bit"))   ? 4
           : cJSON_IsTrue(hf_member(quantization, "load_in_8bit")) ? 8
                                                                   : bits;
    bool is_float = text_equal(json_text_or(weights, "type", ""), "float");
    double group = cJSON_GetNumberValue(hf_member(weights, "group_size q_group_size"));
    if (bits == 8)
        return (struct storage){is_float ? FORMAT_FP8 : FORMAT_INT8, 8};
    if (bits == 4)
        return (struct storage){is_float ? FORMAT_FP4 : FORMAT_INT4,
                                group >= 8 ? 4 + (is_float ? 8 : 16) / group : 4.25};
    const cJSON *quark = hf_member(hf_member(quantization, "global_quant_config"), "weight");
    return storage_by_name(label_printf("%.30s %.30s %.30s",
                                        json_text_or(quantization, "quant_algo", ""),
                                        json_text_or(quantization, "quant_method", ""),
                                        json_text_or(quark, "dtype", ""))
                               .text);
}

static double mean_bits(const struct modules *modules, enum part part, double bits)
{
    double sum = 0;
    int count = 0;
    for (size_t i = 0; i < modules->count; i++) {
        if (modules->items[i].part == part) {
            sum += modules->items[i].is_wide ? 16 : bits;
            count++;
        }
    }
    return count ? sum / count : bits;
}

struct checkpoint hf_read_checkpoint(struct hf_config *c)
{
    const cJSON *quantization = find_quantization(c);
    struct storage storage = storage_of(c, quantization);
    if (storage.format == FORMAT_BLANK) {
        if (quantization)
            lines_add_once(c->notes,
                           "%s is quantized in a way that gpuplan does not know, and is "
                           "taken as bf16; set weights",
                           c->document.file);
        return (struct checkpoint){FORMAT_BLANK, NAN, NAN, NAN, BLANK};
    }
    const cJSON *patterns = hf_member(quantization, "modules_to_not_convert ignore exclude_modules "
                                                    "exclude ignored_layers llm_int8_skip_modules");
    struct storage experts = storage_by_name(hf_text(c, "expert_dtype"));
    if (experts.format == FORMAT_BLANK)
        experts = storage;
    else if (experts.format == FORMAT_FP4) /* DeepSeek's has a scale for 32 */
        experts.bits = 4.25;
    struct modules modules = list_modules(c, patterns);
    struct checkpoint checkpoint = {
        experts.format, mean_bits(&modules, PART_MIXER, storage.bits),
        mean_bits(&modules, PART_DENSE, storage.bits),
        mean_bits(&modules, PART_EXPERTS, experts.bits),
        hf_whole_of(c, cJSON_GetArrayItem(hf_member(quantization, "weight_block_size"), 0), BLANK)};
    free(modules.items);
    return checkpoint;
}
