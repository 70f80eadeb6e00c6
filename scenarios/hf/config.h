/* A Hugging Face config.json, read by its keys. The text model is counted: no vision tower,
 * multi-token-prediction layer or quantization scales, and tied embeddings once. */
#ifndef SCENARIOS_HF_CONFIG_H
#define SCENARIOS_HF_CONFIG_H

#include "planner/catalog/model.h"

/* NVIDIA's checkpoints say how they are quantized in a file of this name and .json, beside the
 * config. It is read as a member of the config, under this key. */
#define HF_SIDE_KEY "hf_quant_config"

/* The model borrows `file` and `text`. What had to be assumed goes to `notes`, and what cannot be
 * sized is an error that names the key. */
bool hf_config_read(const char *file, const char *text, struct lines *notes, struct model *out,
                    struct error *err);

#endif
