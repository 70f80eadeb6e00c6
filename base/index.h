/* A hash index from a key to a position in the caller's array. Start from {0}. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/alloc.h"

/* A key is built from its parts, in order. Start from {0}; key_free ends it. */
struct key {
    char *bytes;
    size_t length;
    size_t capacity;
};

struct index {
    struct index_slot *slots;
    size_t count;
    size_t capacity;
    struct arena keys;
};

/* Starts a new key in the same storage. */
void key_reset(struct key *key);
void key_add_text(struct key *key, const char *text);
void key_add_number(struct key *key, double number);
void key_free(struct key *key);

/* The position stored under `key`, which becomes `position` if there was none. */
size_t index_intern(struct index *index, const struct key *key, size_t position);
#define INDEX_ABSENT SIZE_MAX
/* The position stored under `key`, or INDEX_ABSENT. */
size_t index_find(const struct index *index, const struct key *key);
/* For an index that is only a set of texts: adds one, and says whether it is new. */
bool index_add_text(struct index *index, const char *text);
/* The same for a set of ids or hashes. */
bool index_add_number(struct index *index, uint64_t number);
bool index_has_number(const struct index *index, uint64_t number);
void index_free(struct index *index);

/* FNV-1a. Start from HASH_SEED. */
#define HASH_SEED 14695981039346656037ULL
uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t length);

#endif
