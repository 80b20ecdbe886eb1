/*
 * Decides where an export of d3dx9_NN.dll leads. The texture functions are linked into
 * d3dx9_43.dll, and the older versions take them from there, which keeps those small.
 * Everything else is the system's. No DLL is loaded before a function of it is called.
 */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "host.h"

enum { NEWEST = 43, LONGEST_PATH = 1024 };

extern BYTE __ImageBase[];
extern const int version;

typedef struct entry {
    void *target; /* where the export jumps */
    const char *name;
    UINT_PTR is_texture;
    void *ours; /* a texture function, if it is linked in or has been found */
} entry;

static IMAGE_NT_HEADERS *headers_of(const void *module)
{
    return (IMAGE_NT_HEADERS *)((BYTE *)module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
}

static BOOL is_ours(HMODULE module)
{
    IMAGE_NT_HEADERS *headers = headers_of(module);
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++)
        if (!memcmp(IMAGE_FIRST_SECTION(headers)[i].Name, ".texkiln", IMAGE_SIZEOF_SHORT_NAME)) return TRUE;
    return FALSE;
}

/* A game has no console, so it gets a box, unless it has turned off those that Windows shows for a missing DLL. */
static void complain(const char *format, ...)
{
    char text[512] = "";
    va_list arguments;
    va_start(arguments, format);
    _vsnprintf(text, sizeof text - 1, format, arguments);
    va_end(arguments);
    say(text);
    if (headers_of(GetModuleHandleW(NULL))->OptionalHeader.Subsystem != IMAGE_SUBSYSTEM_WINDOWS_GUI) return;
    if (GetErrorMode() & SEM_FAILCRITICALERRORS) return;
    __typeof__(MessageBoxA) *show = (void *)GetProcAddress(LoadLibraryW(L"user32.dll"), "MessageBoxA");
    if (show) show(NULL, text, "texkiln", MB_ICONERROR | MB_SETFOREGROUND | MB_TOPMOST);
}

typedef enum { BESIDE, SYSTEM } folder;

/* Loads a DLL by its whole path, and keeps it if it is, or is not, one of ours. */
static HMODULE load(folder in, const WCHAR *format, int number, BOOL ours)
{
    WCHAR path[LONGEST_PATH + 32];
    DWORD length = in == SYSTEM ? GetSystemDirectoryW(path, LONGEST_PATH) : GetModuleFileNameW((HMODULE)__ImageBase, path, LONGEST_PATH);
    if (!length || length >= LONGEST_PATH) return NULL;
    _snwprintf(in == SYSTEM ? path + length : wcsrchr(path, L'\\'), 32, format, number);
    HMODULE module = LoadLibraryW(path);
    if (!module || is_ours(module) == ours) return module;
    FreeLibrary(module);
    return NULL;
}

/* Two threads may both load a DLL. They get the same one, and a lock here could deadlock with the loader's. */
static HMODULE original(void)
{
    static HMODULE volatile found;
    HMODULE module = found;
    if (!module) module = load(BESIDE, L"\\d3dx9_%d_original.dll", version, FALSE);
    if (!module) module = load(SYSTEM, L"\\d3dx9_%d.dll", version, FALSE);
    if (module) found = module;
    return module;
}

static void *theirs(entry *e)
{
    HMODULE module = original();
    return module ? (void *)GetProcAddress(module, e->name) : NULL;
}

static void *ours(entry *e)
{
    static LONG missing;
    if (e->ours || missing) return e->ours;
    HMODULE module = load(BESIDE, L"\\d3dx9_%d.dll", NEWEST, TRUE);
    if (module) return e->ours = (void *)GetProcAddress(module, e->name);
    if (!InterlockedExchange(&missing, TRUE))
        complain("texkiln: d3dx9_%d.dll needs texkiln's d3dx9_%d.dll in the same folder. Without it, textures are left to the system's D3DX.\n",
                 version, NEWEST);
    return NULL;
}

/* There is no result that every function could give, so this ends the program as Windows would have at its start. */
static void give_up(entry *e)
{
    if (original()) {
        complain("texkiln: the program called %s, which the system's d3dx9_%d.dll lacks.\n", e->name, version);
        ExitProcess(STATUS_ENTRYPOINT_NOT_FOUND);
    }
    complain("texkiln: the program called %s, which needs the system's d3dx9_%d.dll, and that cannot be loaded. "
             "Install the DirectX End-User Runtime, or put Microsoft's file beside this one as d3dx9_%d_original.dll.\n",
             e->name, version, version);
    ExitProcess(STATUS_DLL_NOT_FOUND);
}

void *find_export(entry *e)
{
    /* Go cannot run in DllMain, and the system's D3DX can. So a texture function is chosen anew for each call. */
    BOOL prefer_ours = e->is_texture && !in_loader();
    if (prefer_ours && e->ours) return e->ours;

    /* Loading a DLL runs its code, which may change these. */
    DWORD error = GetLastError();
    float_state floats;
    save_floats(&floats);
    load_floats(&DEFAULT_FLOAT_STATE);

    void *found = prefer_ours ? ours(e) : NULL;
    if (!found) found = theirs(e);
    if (!found && e->is_texture) found = ours(e);
    if (!found) give_up(e);
    if (!e->is_texture) e->target = found;

    load_floats(&floats);
    SetLastError(error);
    return found;
}
