/* How large, deep and many the things that users bring may be. Together these keep the reading of
 * any file within 1 GB of memory. docs/limits.md states them. */
#ifndef BASE_IO_BOUNDS_H
#define BASE_IO_BOUNDS_H

#include "base/text.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Any file */
#define MAX_STREAMED_BYTES ((int64_t)16 << 30)
#define FREELY_EXPANDED_BYTES (16 * MIB) /* past this, MAX_EXPANSION holds */
enum { MAX_EXPANSION = 250, MAX_NESTING = 64 };
#define MAX_RUN_BYTES (4 * MIB) /* of a row, a JSON string, or an XML tag or text */

/* Zip archives and workbooks */
#define MAX_PACKED_BYTES (64 * MIB)
#define MAX_UNPACKED_BYTES (1024 * MIB)
#define MAX_XML_BYTES (256 * MIB) /* of all sheets, and of each other part */
#define MAX_XML_PARSER_BYTES (64 * MIB)
enum { MAX_MEMBERS = 10000, MAX_SHEETS = 1000, MAX_SHARED_TEXTS = 2000000 };

/* Tables, over all the sheets of a file */
#define MAX_TABLE_FILE_BYTES (64 * MIB)
#define MAX_TABLE_TEXT_BYTES (128 * MIB)
#define MAX_CELL_BYTES (32 * KIB)
enum { MAX_TABLE_ROWS = 4000000, MAX_TABLE_COLUMNS = 512, MAX_TABLE_CELLS = 20000000 };

/* JSON, as trees in memory */
#define MAX_ENTRY_BYTES (32 * MIB) /* one entry of a feed */
#define MAX_TREE_BYTES (192 * MIB) /* a whole table */

/* A packed plan, or another JSON document that is read whole */
#define MAX_PACK_BYTES (64 * MIB)
enum { MAX_JSON_VALUES = 4000000, MAX_PACK_ROWS = 250000 };

/* One import */
#define MAX_IMPORT_TEXT_BYTES (128 * MIB)
enum {
    MAX_IMPORT_FILES = 20000,
    MAX_IMPORT_PRICES = 500000,
    MAX_IMPORT_DISCOUNTS = 10000,
    MAX_IMPORT_MACHINES = 5000,
    MAX_BAD_ROWS = 100000
};

/* The bills of one comparison. MAX_IMPORT_TEXT_BYTES holds for them too. */
enum { MAX_BILL_SUMS = 500000 };

/* A file of runs */
enum { MAX_RUN_ROWS = 100000, MAX_RUN_MODELS = 1000 };

/* "has more rows than the limit of 4,000,000" */
struct label bound_on_count(const char *things, size_t max);
/* "a cell is larger than the limit of 32 KiB". `subject` may be "", for the file. */
struct label bound_on_size(const char *subject, uint64_t max_bytes);
struct label bound_on_nesting(void);
struct label bound_on_expansion(void);
bool bound_allows_expansion(uint64_t packed_bytes, uint64_t unpacked_bytes);

/* For a note that any row may earn. After the first thousand, one last says so. */
void notes_add_capped(struct lines *notes, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
