/* Checks each DLL of the folder drop-in against the system's, and what it does when something is missing. It needs mod.dll. */
#include "check.h"
#include "process.h"

#define FIND(module, function) ((__typeof__(function) *)(void *)GetProcAddress(module, #function))

static image flat;
static HMODULE dll;

static HMODULE load_from(const char *folder, int version)
{
    char name[MAX_PATH], path[MAX_PATH];
    snprintf(name, MAX_PATH, "%s\\d3dx9_%d.dll", folder, version);
    GetFullPathNameA(name, MAX_PATH, path, NULL);
    HMODULE module = LoadLibraryA(path);
    OK(module ? S_OK : E_FAIL);
    return module;
}

static IMAGE_EXPORT_DIRECTORY *exports_of(HMODULE module)
{
    IMAGE_NT_HEADERS *headers = (void *)((BYTE *)module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    return (void *)((BYTE *)module + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
}

static char *name_of(HMODULE module, DWORD i) { return (char *)module + ((DWORD *)((BYTE *)module + exports_of(module)->AddressOfNames))[i]; }

/* Only ours survives a pointer to nowhere, and the system's would end the test. */
static BOOL is_answered_by_ours(HMODULE module)
{
    D3DXIMAGE_INFO info;
    return FIND(module, D3DXGetImageInfoFromFileInMemory)((void *)0x8000, 256, &info) == E_FAIL;
}

static UINT width_by(HMODULE module)
{
    D3DXIMAGE_INFO info = {0};
    FIND(module, D3DXGetImageInfoFromFileInMemory)(flat.words, flat.size, &info);
    return info.Width;
}

static void test_versions(void)
{
    char system_folder[MAX_PATH];
    GetSystemDirectoryA(system_folder, MAX_PATH);
    for (int version = 24; version <= 43; version++) {
        sprintf(context, "d3dx9_%d:", version);
        HMODULE ours = load_from("drop-in", version);
        EQUAL(width_by(ours), 8);
        TRUTH(is_answered_by_ours(ours));
        D3DXMATRIX m;
        FIND(ours, D3DXMatrixScaling)(&m, 2, 3, version);
        TRUTH(m._11 == 2 && m._22 == 3 && m._33 == version);
        /* Only the system's DLL of the same version accepts this. */
        TRUTH(FIND(ours, D3DXCheckVersion)(D3D_SDK_VERSION, version));

        HMODULE theirs = load_from(system_folder, version);
        IMAGE_EXPORT_DIRECTORY *want = exports_of(theirs);
        TRUTH(theirs != ours && want->NumberOfNames > 300);
        EQUAL(exports_of(ours)->NumberOfFunctions, want->NumberOfNames);
        for (DWORD i = 0; i < want->NumberOfNames; i++) {
            char *name = name_of(theirs, i);
            WORD ordinal = want->Base + ((WORD *)((BYTE *)theirs + want->AddressOfNameOrdinals))[i];
            TRUTH(GetProcAddress(ours, name) && GetProcAddress(ours, name) == GetProcAddress(ours, MAKEINTRESOURCEA(ordinal)));
        }
    }
}

static UINT width_in_dll_main;
__declspec(dllexport) void in_dll_main(void) { width_in_dll_main = dll ? width_by(dll) : 0; }

/* Makes a folder that holds one of our DLLs, and loads that. */
static HMODULE load_alone(const char *folder, int version)
{
    char from[MAX_PATH], to[MAX_PATH];
    sprintf(from, "drop-in\\d3dx9_%d.dll", version);
    sprintf(to, "%s\\d3dx9_%d.dll", folder, version);
    CreateDirectoryA(folder, NULL);
    TRUTH(CopyFileA(from, to, FALSE));
    return load_from(folder, version);
}

static void child_dll_main(void)
{
    for (int version = 42; version <= 43; version++) {
        dll = load_from("drop-in", version);
        for (int i = 0; i < 2; i++) {
            width_in_dll_main = 0;
            TRUTH(FreeLibrary(LoadLibraryA("mod.dll")));
            EQUAL(width_in_dll_main, 8);
            TRUTH(is_answered_by_ours(dll));
        }
    }
}

static void child_alone(void)
{
    HMODULE module = load_alone("alone", 36);
    EQUAL(width_by(module), 8);
    EQUAL(width_by(module), 8);
}

static void child_original(void)
{
    HMODULE module = load_alone("original", 30);
    TRUTH(CopyFileA("mod.dll", "original\\d3dx9_30_original.dll", FALSE));
    __typeof__(D3DXFresnelTerm) *function = FIND(module, D3DXFresnelTerm);
    set_float_mode(GAME_MODE);
    SetLastError(ERROR_CRC);
    TRUTH(function(2, 3) == 32);
    EQUAL(GetLastError(), ERROR_CRC);
    EQUAL(float_mode(), GAME_MODE);
    if (!failures) FIND(module, D3DXMatrixScaling)(&(D3DXMATRIX){0}, 1, 1, 1);
}

static UINT WINAPI empty_folder(WCHAR *path, UINT size) { return wcslen(wcscpy(path, L"C:\\nothing")); }

/* A function takes what it likes off the stack. The array makes this one put that right as it returns. */
static HRESULT call_with_zeros(FARPROC function, int one)
{
    volatile UINT_PTR zero[one];
    UINT_PTR z = zero[0] = 0;
    return ((HRESULT(*)(UINT_PTR, ...))function)(z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z);
}

/* With no system D3DX, all that d3dx9tex.dll has still answers in each version. Anything else ends the program. */
static void child_no_system(void)
{
    HMODULE all = LoadLibraryA("d3dx9tex.dll"), module = NULL;
    IMAGE_EXPORT_DIRECTORY *textures = exports_of(all);
    for (int version = 43; version >= 24; version--) {
        module = load_from("drop-in", version);
        replace_import(module, "GetSystemDirectoryW", empty_folder);
        for (DWORD i = 0; i < textures->NumberOfNames; i++) {
            FARPROC function = GetProcAddress(module, name_of(all, i));
            TRUTH(function && FAILED(call_with_zeros(function, 1)));
        }
    }
    if (!failures) FIND(module, D3DXFresnelTerm)(1, 1);
}

enum { FINISHED = 42 };

static const struct {
    void (*run)(void);
    DWORD exit_code;
    const char *says[2];
} children[] = {
    {child_dll_main, FINISHED},
    {child_alone, FINISHED, {"d3dx9_36.dll needs", "d3dx9_43.dll in the same folder"}},
    {child_original, STATUS_ENTRYPOINT_NOT_FOUND, {"D3DXMatrixScaling", "d3dx9_30.dll lacks"}},
    {child_no_system, STATUS_DLL_NOT_FOUND, {"D3DXFresnelTerm", "system's d3dx9_24.dll"}},
};

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    make_dds(&flat, D3DRTYPE_TEXTURE);
    if (argc == 2) {
        children[atoi(argv[1])].run();
        return failures ? 1 : FINISHED;
    }
    test_versions();
    for (int i = 0; i < ARRAYSIZE(children); i++) {
        char command[MAX_PATH + 16], text[1024];
        int before = failures;
        sprintf(context, "child %d:", i);
        sprintf(command, "\"%s\" %d", argv[0], i);
        EQUAL(run_child(command, text, sizeof text), children[i].exit_code);
        const char *const *says = children[i].says;
        TRUTH(says[0] ? strstr(text, says[0]) && strstr(text, says[1]) : !*text);
        TRUTH(strchr(text, '\n') == strrchr(text, '\n'));
        if (failures > before) printf("it said: %s", text);
    }
    return verdict();
}
