#include <stdint.h>

/* A peer turns src into dst, both with unpadded rows. For an encoder a is its
   level of quality, for a resizer a and b are the new size, and for a file's
   decoder a is the length of src. */
typedef void (*peer)(const uint8_t *src, uint8_t *dst, int width, int height, int a, int b);

int load_library(const char *path);
peer find_peer(const char *name);
void call_peer(peer f, const uint8_t *src, uint8_t *dst, int width, int height, int a, int b);
