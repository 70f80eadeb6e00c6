/* What each family of models takes for granted. Keys in capitals are ours, for what only a family's
 * code says. */
#include <string.h>

#include "scenarios/hf/keys.h"

#define TIED "'tie_word_embeddings': true,"
#define UNTIED "'tie_word_embeddings': false,"
#define GATED "'GATED': true,"
#define PLAIN "'GATED': false, 'expansion_ratio': 4,"
#define SHAPE(layers, hidden, heads, ffn, vocab)                                                   \
    "'num_hidden_layers': " #layers ", 'hidden_size': " #hidden ", 'num_attention_heads': " #heads \
    ", 'intermediate_size': " #ffn ", 'vocab_size': " #vocab ","
#define GEMMA TIED GATED "'head_dim': 256,"

/* The first whose prefix matches model_type counts. The shape is for that very type only. */
static const struct family_defaults {
    const char *prefix;
    const char *keys;
    const char *shape;
} families[] = {
    {"gemma3n", GEMMA "'sliding_window_pattern': 5,"},
    {"gemma3", GEMMA "'sliding_window_pattern': 6, 'vocab_size': 262208,",
     "'num_hidden_layers': 26, 'hidden_size': 2304, 'num_attention_heads': 8, "
     "'num_key_value_heads': 4, 'intermediate_size': 9216, 'sliding_window': 4096,"},
    {"gemma2", GEMMA "'sliding_window_pattern': 2,",
     SHAPE(26, 2304, 8, 9216, 256000) "'num_key_value_heads': 4, 'sliding_window': 4096,"},
    {"gemma", GEMMA "'sliding_window_pattern': 2,", SHAPE(28, 3072, 16, 24576, 256000)},
    {"vaultgemma", GEMMA},
    {"llama4", UNTIED GATED "'sliding_window_pattern': 4, 'n_shared_experts': 1,"},
    {"llama", UNTIED GATED, SHAPE(32, 4096, 32, 11008, 32000)},
    {"mistral", UNTIED GATED, SHAPE(32, 4096, 32, 14336, 32000) "'num_key_value_heads': 8,"},
    {"qwen2", UNTIED GATED, SHAPE(32, 4096, 32, 22016, 151936)},
    {"qwen3_next", UNTIED "'attn_output_gate': true,"},
    {"qwen3_5", UNTIED "'attn_output_gate': true,"},
    {"gpt_oss", UNTIED "'sliding_window_pattern': 2,"},
    {"nemotron_h", UNTIED "'ONE_PART_A_LAYER': true,"},
    {"falcon_h1", UNTIED "'MAMBA_BESIDE_ATTENTION': true,"},
    {"bamba", UNTIED "'attn_layer_indices': [],"},
    {"mimo_v2", UNTIED "'TWICE_THE_KV_HEADS_IN_WINDOWS': true,"},
    {"modernbert", GATED},
    {"bert", PLAIN},
    {"roberta", PLAIN},
    {"xlm-roberta", PLAIN},
    {"mpnet", PLAIN},
    {"lfm2", TIED GATED},
    {"dbrx", UNTIED GATED},
    {"bitnet", UNTIED GATED},
    {"gpt2", TIED PLAIN},
    {"gpt_bigcode", TIED PLAIN},
    {"gpt_neox", UNTIED PLAIN},
    {"gpt_neo", TIED PLAIN},
    {"gptj", UNTIED PLAIN},
    {"codegen", UNTIED PLAIN},
    {"falcon", TIED PLAIN},
    {"bloom", TIED PLAIN},
    {"mpt", TIED PLAIN},
    {"opt", TIED},
    {"cohere", TIED},
    {"starcoder2", TIED},
};

cJSON *hf_family_defaults(const char *type, bool is_nested)
{
    for (const struct family_defaults *f = families; f < families + COUNT_OF(families); f++) {
        if (!text_starts_with(type, f->prefix))
            continue;
        const char *rest = type + strlen(f->prefix);
        bool takes_shape = is_nested && f->shape && (!rest[0] || text_equal(rest, "_text"));
        struct buffer text = {0};
        buffer_printf(&text, "{%s%s", f->keys, takes_shape ? f->shape : "");
        text.bytes[text.length - 1] = '}';
        for (char *quote = text.bytes; (quote = strchr(quote, '\''));)
            *quote = '"';
        cJSON *defaults = cJSON_Parse(text.bytes);
        buffer_free(&text);
        return defaults;
    }
    return NULL;
}
