/* Finds files in the granary.archive that `granary cook --archive` writes. The rules of granary_runtime.h hold here
 * too. The runtime reads only the index; you unpack an entry yourself, with zstd.
 *
 *   1. Read the first GRANARY_ARCHIVE_START bytes, and ask granary_archive_index_size.
 *   2. Read that many bytes from the start, and check them with granary_archive_open.
 *   3. Have granary_archive_list fill an array, and search it with granary_archive_find.
 *   4. Read an entry's frame, unpack it, and give the result to granary_open.
 */
#ifndef GRANARY_RUNTIME_ARCHIVE_H
#define GRANARY_RUNTIME_ARCHIVE_H

#include "granary_runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GRANARY_ARCHIVE_START 20

typedef struct granary_archive {
  uint32_t entry_count;
  uint32_t index_size;
  const uint8_t* bytes;
} granary_archive;

typedef struct granary_archive_entry {
  const char* name; /* Safe to join to a folder. It points into the index, and has NO closing zero. */
  uint32_t name_size;
  uint64_t offset; /* Of one zstd frame, from the start of the archive. The frame lies within the archive. */
  uint64_t stored_size;
  uint64_t size; /* Unpacked, as the index claims: set your own limit before you allocate it. */
} granary_archive_entry;

/* At most 1 GiB. On failure it writes 0. */
granary_status granary_archive_index_size(const void* start, size_t size, size_t* index_size);

/* `bytes` holds at least the index, at any alignment. `archive_size` is that of the whole file. It checks every name,
 * size and place, but not the archive's hashes: a cooked file has a checksum of its own. On failure `archive` is
 * zeroed. */
granary_status granary_archive_open(const void* bytes, size_t size, uint64_t archive_size, granary_archive* archive);

/* Writes entry_count entries, sorted by the bytes of their names. */
void granary_archive_list(const granary_archive* archive, granary_archive_entry* entries);

/* A binary search for an exact name, such as "<package>.cooked". Null if there is none. */
const granary_archive_entry* granary_archive_find(const granary_archive_entry* entries, uint32_t count,
                                                  const char* name);

#ifdef __cplusplus
}
#endif

#endif
