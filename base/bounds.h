/* How large, deep and many the things that users bring may be. Together these keep the reading of
 * any file within 1 GB of memory. docs/limits.md states them. */
#ifndef BASE_BOUNDS_H
#define BASE_BOUNDS_H

#include "base/text.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Any file */
#define MOST_STREAMED_BYTES ((int64_t)16 << 30)
#define FREELY_EXPANDED_BYTES (16 * MIB) /* past this, MOST_EXPANSION holds */
enum { MOST_EXPANSION = 250, DEEPEST_NESTING = 64 };
#define LONGEST_RUN_BYTES (4 * MIB) /* of a row, a JSON string, or an XML tag or text */

/* Zip archives and workbooks */
#define MOST_PACKED_BYTES (64 * MIB)
#define MOST_UNPACKED_BYTES (1024 * MIB)
#define MOST_XML_BYTES (256 * MIB) /* of all sheets, and of each other part */
#define MOST_XML_PARSER_BYTES (64 * MIB)
enum { MOST_MEMBERS = 10000, MOST_SHEETS = 1000, MOST_SHARED_TEXTS = 2000000 };

/* Tables, over all the sheets of a file */
#define MOST_TABLE_FILE_BYTES (64 * MIB)
#define MOST_TABLE_TEXT_BYTES (128 * MIB)
#define LONGEST_CELL_BYTES (32 * KIB)
enum { MOST_TABLE_ROWS = 4000000, MOST_TABLE_COLUMNS = 512, MOST_TABLE_CELLS = 20000000 };

/* JSON, as trees in memory */
#define MOST_ENTRY_BYTES (32 * MIB) /* one entry of a feed */
#define MOST_TREE_BYTES (192 * MIB) /* a whole table */

/* A packed plan, or another JSON document that is read whole */
#define MOST_PACK_BYTES (64 * MIB)
enum { MOST_JSON_VALUES = 4000000, MOST_PACK_ROWS = 250000 };

/* One import */
#define MOST_IMPORT_TEXT_BYTES (128 * MIB)
enum {
    MOST_IMPORT_FILES = 20000,
    MOST_IMPORT_PRICES = 500000,
    MOST_IMPORT_DISCOUNTS = 10000,
    MOST_IMPORT_MACHINES = 5000,
    MOST_BAD_ROWS = 100000
};

/* The bills of one comparison, which also keep to an import's text */
enum { MOST_BILL_SUMS = 500000 };

/* A file of runs */
enum { MOST_RUN_ROWS = 100000, MOST_RUN_MODELS = 1000 };

/* "has more rows than the limit of 4,000,000" */
struct label bound_on_count(const char *things, size_t most);
/* "a cell is larger than the limit of 32 KiB". `subject` may be "", for the file. */
struct label bound_on_size(const char *subject, uint64_t most_bytes);
struct label bound_on_nesting(void);
struct label bound_on_expansion(void);
bool bound_allows_expansion(uint64_t packed_bytes, uint64_t unpacked_bytes);

/* For a note that any row may earn. After the first thousand, one last says so. */
void notes_add_capped(struct lines *notes, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
