/* Which kinds of layer a config describes, in the many ways that families say it. */
#include <string.h>

#include "scenarios/hf/keys.h"

static void count_listed_mixers(struct hf_config *c, const cJSON *list, int count,
                                struct hf_layers *layers)
{
    static const char *const names[] = {
        "full_attention", "attention", "sliding_attention", "chunked_attention", "linear_attention",
        "mamba",          NULL};
    static const enum mixer mixers[] = {MIXER_FULL,   MIXER_FULL,   MIXER_WINDOW,
                                        MIXER_WINDOW, MIXER_LINEAR, MIXER_MAMBA};
    if (!cJSON_IsArray(list) || cJSON_GetArraySize(list) < count)
        hf_refuse(c, list, "%s should list each of its %d layers", list->string, count);
    for (const cJSON *entry = list->child; entry && count-- > 0; entry = entry->next) {
        int known = cJSON_IsString(entry) ? text_choice(names, entry->valuestring) : -1;
        if (known < 0)
            hf_refuse(c, entry, "%s has a kind of layer that gpuplan does not know, '%.40s'",
                      list->string, cJSON_IsString(entry) ? entry->valuestring : "?");
        else
            layers->mixers[mixers[known]]++;
    }
}

/* Nemotron-H: a letter for each layer, which is a mixer or a feed-forward block but not both. */
static void count_pattern(struct hf_config *c, const char *pattern, int count,
                          struct hf_layers *layers)
{
    if (strspn(pattern, "M*E-") != (size_t)count || pattern[count])
        hf_refuse(c, hf_item(c->keys, "hybrid_override_pattern"),
                  "hybrid_override_pattern should be %d of M, *, E and -", count);
    for (; *pattern; pattern++) {
        layers->mixers[MIXER_MAMBA] += *pattern == 'M';
        layers->mixers[MIXER_FULL] += *pattern == '*';
        layers->moe += *pattern == 'E';
        layers->dense += *pattern == '-';
    }
}

static int window_tokens(struct hf_config *c)
{
    int window = hf_whole(c, "sliding_window attention_chunk_size", 0);
    bool is_off = cJSON_IsFalse(hf_item(c->keys, "use_sliding_window"));
    const cJSON *longest = hf_item(c->keys, "max_position_embeddings");
    return is_off || (cJSON_IsNumber(longest) && window >= longest->valuedouble) ? 0 : window;
}

static int windowed_layers(struct hf_config *c, int count)
{
    int period = hf_whole(c, "sliding_window_pattern _sliding_window_pattern nope_layer_interval",
                          c->family->full_attention_period);
    if (period)
        return count - count / period;
    return hf_flag(c, "use_sliding_window")
               ? int_max(0, count - hf_whole(c, "max_window_layers", 0))
               : count;
}

static void count_mixers(struct hf_config *c, int count, struct hf_layers *layers)
{
    const cJSON *list = hf_item(c->keys, "layer_types layers_block_type");
    const cJSON *full_list =
        json_member(hf_item(c->keys, "linear_attn_config"), "full_attn_layers");
    int interval = hf_whole(c, "full_attention_interval", 0);
    if (list) {
        count_listed_mixers(c, list, count, layers);
    } else if (full_list || interval) {
        layers->mixers[MIXER_FULL] =
            full_list ? int_min(count, cJSON_GetArraySize(full_list)) : count / interval;
        layers->mixers[MIXER_LINEAR] = count - layers->mixers[MIXER_FULL];
    } else {
        layers->mixers[MIXER_WINDOW] = layers->window_tokens ? windowed_layers(c, count) : 0;
        layers->mixers[MIXER_FULL] = count - layers->mixers[MIXER_WINDOW];
    }
    if (!layers->window_tokens) {
        layers->mixers[MIXER_FULL] += layers->mixers[MIXER_WINDOW];
        layers->mixers[MIXER_WINDOW] = 0;
    }
}

static int count_moe_layers(struct hf_config *c, int count)
{
    const cJSON *list = hf_item(c->keys, "mlp_layer_types moe_layer_freq");
    int moe = 0;
    if (cJSON_IsArray(list)) {
        for (const cJSON *entry = list->child; entry && count-- > 0; entry = entry->next)
            moe += cJSON_IsString(entry) ? !text_equal(entry->valuestring, "dense")
                                         : entry->valuedouble != 0;
        return moe;
    }
    int first = int_min(
        count, hf_whole(c, "first_k_dense_replace num_dense_layers moe_layer_start_index", 0));
    int every = int_max(1, hf_whole(c,
                                    "moe_layer_freq interleave_moe_layer_step decoder_sparse_step "
                                    "expert_layer_period moe_layer_interval",
                                    1));
    return int_max(0, (count - first) / every -
                          cJSON_GetArraySize(hf_item(c->keys, "mlp_only_layers")));
}

struct hf_layers hf_count_layers(struct hf_config *c, const struct model *model)
{
    struct hf_layers layers = {.window_tokens = window_tokens(c)};
    const char *pattern = hf_text(c, "hybrid_override_pattern");
    if (pattern[0]) {
        count_pattern(c, pattern, model->layers, &layers);
        return layers;
    }
    count_mixers(c, model->layers, &layers);
    layers.moe = model->experts ? count_moe_layers(c, model->layers) : 0;
    layers.dense = model->layers - layers.moe;
    return layers;
}
