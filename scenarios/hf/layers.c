/* What kind each layer is, in the many ways that families say it. */
#include <string.h>

#include "scenarios/hf/keys.h"

#define LAYER_LIST "layer_types layers_block_type"
#define MAMBA_KEYS "mamba_num_heads mamba_n_heads mamba_d_state"

/* A kind with no mixer is a feed-forward block that stands as a layer of its own. */
static const struct layer_kind {
    const char *name;
    enum mixer mixer;
    enum feed_forward alone;
} kinds[] = {
    {"full_attention", MIXER_FULL},
    {"attention", MIXER_FULL},
    {"*", MIXER_FULL},
    {"deepseek_sparse_attention", MIXER_FULL},
    {"sliding_attention", MIXER_WINDOW},
    {"chunked_attention", MIXER_WINDOW},
    {"compressed_sparse_attention", MIXER_WINDOW},
    {"heavily_compressed_attention", MIXER_WINDOW},
    {"linear_attention", MIXER_LINEAR},
    {"mamba", MIXER_MAMBA},
    {"M", MIXER_MAMBA},
    {"conv", MIXER_CONVOLUTION},
    {"moe", MIXER_NONE, FEED_FORWARD_EXPERTS},
    {"E", MIXER_NONE, FEED_FORWARD_EXPERTS},
    {"mlp", MIXER_NONE, FEED_FORWARD_DENSE},
    {"-", MIXER_NONE, FEED_FORWARD_DENSE},
};

int hf_count_layers(struct hf_config *c)
{
    const char *const counts = "num_hidden_layers n_layer n_layers num_layers";
    int listed = cJSON_GetArraySize(hf_list(c, LAYER_LIST));
    listed = listed ? listed : (int)strlen(hf_text(c, "hybrid_override_pattern"));
    return listed && !hf_member(c->keys, counts) ? listed : hf_required(c, counts);
}

int hf_window_tokens(struct hf_config *c)
{
    int window = hf_whole(c, "sliding_window attention_chunk_size sliding_window_size", 0);
    bool is_off = cJSON_IsFalse(hf_item(c, "use_sliding_window"));
    const cJSON *longest = hf_item(c, "max_position_embeddings");
    return is_off || (cJSON_IsNumber(longest) && window >= longest->valuedouble) ? 0 : window;
}

/* The layer's name in a list, or its letter in Nemotron's pattern. NULL if there is neither. */
static const struct layer_kind *named_kind(struct hf_config *c)
{
    const char *pattern = hf_text(c, "hybrid_override_pattern");
    const cJSON *entry = hf_item(c, LAYER_LIST);
    if (!entry && !pattern[0])
        return NULL;
    struct label name =
        label_printf("%s", entry && cJSON_IsString(entry) ? entry->valuestring : "?");
    if (!entry && strlen(pattern) == (size_t)c->layer_count)
        name = label_printf("%c", pattern[c->layer.number]);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(kinds[i].name, name.text))
            return &kinds[i];
    if (entry)
        hf_refuse(c, entry, "%s has a kind of layer that gpuplan does not know, '%.40s'",
                  hf_list(c, LAYER_LIST)->string, name.text);
    else
        hf_refuse(c, hf_list(c, "hybrid_override_pattern"),
                  "hybrid_override_pattern should be %d of M, *, E and -", c->layer_count);
    return kinds;
}

static enum mixer window_or_full(struct hf_config *c)
{
    int n = c->layer.number;
    const cJSON *pattern = hf_item(c, "sliding_window_pattern _sliding_window_pattern");
    const cJSON *listed = hf_item(c, "hybrid_layer_pattern");
    if (listed)
        return hf_whole_of(c, listed, 0) ? MIXER_WINDOW : MIXER_FULL;
    /* EXAONE writes "LLLG", for three local layers and a global one. */
    int period =
        cJSON_IsString(pattern) && strchr(pattern->valuestring, 'G')
            ? (int)strlen(pattern->valuestring)
            : hf_whole(c, "sliding_window_pattern _sliding_window_pattern nope_layer_interval", 0);
    if (period)
        return (n + 1) % period ? MIXER_WINDOW : MIXER_FULL;
    return hf_flag(c, "use_sliding_window") && n < hf_whole(c, "max_window_layers", 0)
               ? MIXER_FULL
               : MIXER_WINDOW;
}

/* For a config that does not name each layer: which ones attend, and what the others are. */
static enum mixer unnamed_mixer(struct hf_config *c)
{
    int n = c->layer.number;
    const cJSON *kimi = hf_member(hf_list(c, "linear_attn_config"), "full_attn_layers");
    const cJSON *attending = hf_list(c, "attn_layer_indices full_attn_idxs");
    int interval = hf_whole(c, "full_attention_interval", 0);
    int period = hf_whole(c, "attn_layer_period", 0);
    bool attends = hf_whole(c, "attn_type_list", 1) != 0;
    if (kimi)
        attends = hf_list_holds(kimi, n + 1);
    else if (attending)
        attends = hf_list_holds(attending, n);
    else if (interval)
        attends = (n + 1) % interval == 0;
    else if (period)
        attends = n % period == hf_whole(c, "attn_layer_offset", 0);
    if (attends)
        return window_or_full(c);
    return hf_list(c, "conv_L_cache") ? MIXER_CONVOLUTION : MIXER_LINEAR;
}

static bool is_sparse_by_rule(struct hf_config *c)
{
    int n = c->layer.number;
    const char *listed = hf_text(c, "moe_layers_enum");
    if (listed[0]) {
        struct buffer all = {0};
        buffer_printf(&all, ",%s,", listed);
        bool is_listed = strstr(all.bytes, label_printf(",%d,", n).text) != NULL;
        buffer_free(&all);
        return is_listed;
    }
    int first = hf_whole(c, "first_k_dense_replace num_dense_layers moe_layer_start_index", 0);
    int every = int_max(1, hf_whole(c,
                                    "moe_layer_freq interleave_moe_layer_step decoder_sparse_step "
                                    "expert_layer_period moe_layer_interval",
                                    1));
    return n >= first && n % every == hf_whole(c, "expert_layer_offset", every - 1) &&
           !hf_list_holds(hf_list(c, "mlp_only_layers"), n);
}

static enum feed_forward feed_forward_of(struct hf_config *c)
{
    const char *const lists = "mlp_layer_types moe_layer_freq";
    if (cJSON_IsTrue(hf_member(hf_block(c, "ffn"), "no_op")))
        return FEED_FORWARD_NONE;
    if (cJSON_IsFalse(hf_item(c, "enable_moe_block is_moe")) ||
        hf_whole(c, HF_EXPERT_COUNT, 0) <= 1)
        return FEED_FORWARD_DENSE;
    const cJSON *entry = cJSON_IsArray(hf_list(c, lists)) ? hf_item(c, lists) : NULL;
    bool is_sparse = !entry                  ? is_sparse_by_rule(c)
                     : cJSON_IsString(entry) ? !text_equal(entry->valuestring, "dense")
                                             : entry->valuedouble != 0;
    return is_sparse ? FEED_FORWARD_EXPERTS : FEED_FORWARD_DENSE;
}

void hf_enter_layer(struct hf_config *c, int number)
{
    struct hf_layer *layer = &c->layer;
    *layer = (struct hf_layer){number};
    const struct layer_kind *kind = named_kind(c);
    enum mixer mixer = kind ? kind->mixer : unnamed_mixer(c);
    /* Transformers calls every recurrent layer linear attention. */
    if (mixer == MIXER_LINEAR && hf_list(c, MAMBA_KEYS))
        mixer = MIXER_MAMBA;
    if (mixer == MIXER_WINDOW && !hf_window_tokens(c))
        mixer = MIXER_FULL;
    if (hf_flag(c, "MAMBA_BESIDE_ATTENTION"))
        mixer = MIXER_FULL_AND_MAMBA;
    if (cJSON_IsTrue(hf_member(hf_block(c, "attention"), "no_op")))
        mixer = MIXER_NONE;
    layer->mixer = mixer;
    bool is_one_part = kind && (kind->alone || hf_flag(c, "ONE_PART_A_LAYER") ||
                                hf_list(c, "hybrid_override_pattern"));
    layer->feed_forward = is_one_part ? kind->alone : feed_forward_of(c);
    layer->compression =
        hf_whole_of(c, kind ? hf_member(hf_list(c, "compress_rates"), kind->name) : NULL,
                    hf_whole(c, "compress_ratios", 0));
}
