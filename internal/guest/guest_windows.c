#include <stdio.h>

#include "private.h"

void guest_swap(guest_state *other)
{
    float_state floats;
    save_floats(&floats);
    load_floats(&other->floats);
    other->floats = floats;
    if (guest_uses_spare_pointer()) {
        void *pointer = this_thread()->ArbitraryUserPointer;
        this_thread()->ArbitraryUserPointer = other->spare_pointer;
        other->spare_pointer = pointer;
    }
}

HRESULT guest_enter(const char *function, guest_state *other)
{
    if (in_loader()) {
        char line[160];
        _snprintf(line, sizeof line, "texkiln: %.64s cannot be called from DllMain, or from a DLL's static constructor\n", function);
        say(line);
        return HRESULT_FROM_WIN32(ERROR_POSSIBLE_DEADLOCK);
    }
    *other = (guest_state){DEFAULT_FLOAT_STATE};
    guest_swap(other);
    HRESULT result = guest_ready();
    if (FAILED(result)) guest_swap(other);
    return result;
}

static place resource(HMODULE module, HRSRC found)
{
    if (!found) return (place){RESOURCE};
    return (place){RESOURCE, LockResource(LoadResource(module, found)), SizeofResource(module, found)};
}

#define RESOURCE_FINDER(AW, CHARACTER) \
    place guest_resource##AW(HMODULE module, const CHARACTER *name) \
    { \
        HRSRC found = FindResource##AW(module, name, (const CHARACTER *)RT_RCDATA); \
        return resource(module, found ? found : FindResource##AW(module, name, (const CHARACTER *)RT_BITMAP)); \
    }
RESOURCE_FINDER(A, char)
RESOURCE_FINDER(W, WCHAR)
