/* What the tests and the benchmark measure of their own process. */
#include <windows.h>

enum { MIB = 1 << 20 };

typedef struct {
    ULONGLONG taken, committed; /* bytes of address space, and those of them that have memory behind them */
} space;

static space address_space(void)
{
    space s = {0};
    MEMORY_BASIC_INFORMATION region;
    for (BYTE *at = NULL; VirtualQuery(at, &region, sizeof region) && at + region.RegionSize > at; at += region.RegionSize) {
        if (region.State != MEM_FREE) s.taken += region.RegionSize;
        if (region.State == MEM_COMMIT) s.committed += region.RegionSize;
    }
    return s;
}

static double mebibytes(LONGLONG bytes) { return (double)bytes / MIB; }
